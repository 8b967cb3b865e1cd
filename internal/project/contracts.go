package project

import (
	"fmt"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/version"
)

// Contract is one wire contract that `contract check` guards.
type Contract struct {
	Schema         string          `yaml:"schema,required" doc:"The JSON Schema file."`
	Export         []string        `yaml:"export" doc:"A command that prints the schema or writes its file. One string runs in a shell, and a list runs as it is."`
	Version        ContractVersion `yaml:"version" doc:"The contract's version, for a schema that does not declare one."`
	VersionPointer Pointer         `yaml:"versionPointer" doc:"Where the schema declares its version. Default: /protocolVersion, then /version."`
	VersionField   string          `yaml:"versionField" doc:"The field that carries the version in a message, or none. Default: protocolVersion, then version."`
	Lenient        bool            `yaml:"lenient" doc:"Generated code keeps unknown fields through a round trip."`
	DocKeywords    []string        `yaml:"docKeywords" doc:"Keywords of your own whose changes are only documentation."`
	Coexist        []string        `yaml:"coexist" doc:"Older, incompatible versions to generate as well, each a file or REVISION:PATH."`
	Generate       Named[string]   `yaml:"generate" enum:"go,typescript,rust,python" doc:"The folder for each language's generated code."`
}

// ContractVersion is three numbers.
type ContractVersion string

func (v ContractVersion) fault() (problem, hint string) {
	if _, err := version.Parse(string(v)); err != nil {
		return fmt.Sprintf("%q is not a contract's version", v), "write three numbers without leading zeros, such as 0.3.0"
	}
	return "", ""
}

// Pointer is a JSON pointer.
type Pointer string

func (p Pointer) fault() (problem, hint string) {
	if !strings.HasPrefix(strings.TrimPrefix(string(p), "#"), "/") {
		return "a JSON pointer starts with a slash", "for example, /info/version"
	}
	return "", ""
}
