package project

import (
	"fmt"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/version"
	"github.com/plugfest/plugfest/internal/diag"
)

// Contract is one wire contract that `contract check` guards.
type Contract struct {
	Schema         string          `yaml:"schema,required" doc:"The JSON Schema file."`
	Export         []string        `yaml:"export" doc:"A command that prints the schema or writes its file. One string runs in a shell, and a list runs as it is."`
	Version        ContractVersion `yaml:"version" doc:"The contract's version, for a schema that does not declare one."`
	VersionPointer Pointer         `yaml:"versionPointer" doc:"Where the schema declares its version. Default: /protocolVersion, then /version."`
	VersionField   string          `yaml:"versionField" doc:"The field that carries the version in a message, or none. Default: protocolVersion, then version."`
	Lenient        bool            `yaml:"lenient" doc:"Generated code keeps unknown fields through a round trip."`
	DocKeywords    []string        `yaml:"docKeywords" doc:"Keywords of your own whose changes are only documentation. Globs such as x-* work."`
	Requests       []string        `yaml:"requests" doc:"The types that the side which answers reads. Accepting more in them is compatible. Globs work."`
	Responses      []string        `yaml:"responses" doc:"The types that the side which answers writes. Promising more in them is compatible. Globs work."`
	Waive          []Waiver        `yaml:"waive" doc:"Breaking changes that have been reviewed, and count as compatible."`
	Coexist        []string        `yaml:"coexist" doc:"Older, incompatible versions to generate as well, each a file or REVISION:PATH."`
	Generate       Named[string]   `yaml:"generate" enum:"go,typescript,rust,python" doc:"The folder for each language's generated code."`

	Roots    []string          `yaml:"roots" doc:"The definitions to generate code for, with all that they use. Default: all."`
	Names    map[string]string `yaml:"names" doc:"Other names for generated code. A key is a type, TYPE.MEMBER or a JSON pointer."`
	RawNodes []string          `yaml:"raw" doc:"What generated code takes as unchecked JSON: a type, TYPE.MEMBER or a JSON pointer."`
	Naming   string            `yaml:"naming" enum:"stable,positional" doc:"How generated variants are named. Default: as in the existing files, else stable."`
}

// Waiver excuses one breaking change to a contract.
type Waiver struct {
	At      diag.Span
	Class   string          `yaml:"class,required" doc:"The change's class, as the report prints it."`
	Path    string          `yaml:"path,required" doc:"The change's path, as the report prints it."`
	Message string          `yaml:"message" doc:"The change's message, where two changes have the same class and path."`
	Version ContractVersion `yaml:"version,required" doc:"The release that brings the change. The waiver ends once the baseline has reached it."`
	Reason  Reason          `yaml:"reason,required" doc:"Why no peer is hurt."`
}

// Reason is an explanation for a reviewer.
type Reason string

func (r Reason) fault() (problem, hint string) {
	if strings.TrimSpace(string(r)) == "" {
		return "the reason is empty", "say why no peer is hurt"
	}
	return "", ""
}

// ContractVersion is three numbers or a date, either perhaps a prerelease.
type ContractVersion string

func (v ContractVersion) fault() (problem, hint string) {
	if _, err := version.Parse(string(v)); err != nil {
		return fmt.Sprintf("%q is not a contract's version", v), version.Wanted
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
