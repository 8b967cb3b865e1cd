// Package project reads plugfest.yaml, expands partials, and applies the markers that keep text for some targets.
//
// The types are the only description of the file: the reader and the JSON
// Schema both follow their tags. To add a section, add a field to Config and
// run `go test ./internal/project -update`. A field may be a string, bool, int,
// float64, slice, map, pointer, struct, Named or *syntax.Value, with the tags
//
//	yaml:"key"      or "key,required"; an embedded struct is inlined
//	doc:"..."       shown by editors
//	enum:"a,b"      the values that a string, or each string in a list, may take; on a map or Named, its keys
//	words:"list"    the same, from a list of the Vocabulary
//
// A field of type diag.Span receives the position of its struct, and one named
// Raw the struct as parsed. Numbers may not be negative. A list of one may be
// written without the list.
package project

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"syscall"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// FileName is the name of the configuration file.
const FileName = "plugfest.yaml"

// FormatVersion is the newest format of the file that this program reads.
const FormatVersion = 1

// RuleInvalid reports a mistake in the configuration.
var RuleInvalid = &diag.Rule{ID: "config-invalid", Severity: diag.Error, Summary: "plugfest.yaml has a wrong key or value"}

// Config is a project's plugfest.yaml. Every key is optional.
type Config struct {
	// Dir is the project's folder. Paths in the file are relative to it.
	Dir string
	// Raw is the file as parsed, for positions. It is nil if there is no file.
	Raw *syntax.Value

	FormatVersion int `yaml:"formatVersion" doc:"The format of this file. Default: 1."`
	Build
	Clients   map[string]Client `yaml:"clients" words:"targets" doc:"The real clients that probe, test and eval run."`
	Validate  Validate          `yaml:"validate" doc:"Settings for validate. Build follows the severities and the baseline too."`
	Evidence  Evidence          `yaml:"evidence" doc:"Settings for evidence."`
	Contracts Named[Contract]   `yaml:"contracts" doc:"The wire contracts that contract check guards, by name."`
}

// Path joins the project's folder and a path from the file, unless that is absolute.
func (c *Config) Path(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.Dir, filepath.FromSlash(path))
}

// Load reads dir's plugfest.yaml. Without one it returns the defaults. The
// findings are all errors; the Config then holds what could be read.
func Load(dir string, vocabulary *Vocabulary) (*Config, []*diag.Finding) {
	path := filepath.Join(dir, FileName)
	file, err := syntax.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		if _, err := os.Lstat(path); err != nil {
			return &Config{Dir: dir}, nil
		}
		err = errors.New("it is a link that leads nowhere")
	}
	if err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		unreadable := diag.New(RuleInvalid, diag.At(syntax.DisplayPath(path)), "cannot read the file: %v", err)
		return &Config{Dir: dir}, []*diag.Finding{unreadable}
	}
	return Parse(dir, file, vocabulary)
}

// Find loads the plugfest.yaml that governs a file or folder: the nearest at or
// above it, within its git repository.
func Find(path string, vocabulary *Vocabulary) (*Config, []*diag.Finding) {
	dir, err := filepath.Abs(path)
	for ; err == nil; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, FileName)); err == nil {
			return Load(filepath.FromSlash(syntax.DisplayPath(dir)), vocabulary)
		}
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil || dir == filepath.Dir(dir) {
			break
		}
	}
	return &Config{Dir: path}, nil
}

// Parse reads the text of a plugfest.yaml that belongs in dir.
func Parse(dir string, file *diag.File, vocabulary *Vocabulary) (*Config, []*diag.Finding) {
	config := &Config{Dir: dir}
	raw, err := syntax.ParseYAML(file)
	if err != nil {
		return config, []*diag.Finding{err.Finding(RuleInvalid)}
	}
	config.Raw = raw
	// A newer format's keys would each look like a mistake.
	if version, _ := raw.Get("formatVersion").Float(); version > FormatVersion {
		const message = "the file has format %v, and this plugfest reads format %d"
		tooNew := diag.New(RuleInvalid, raw.Get("formatVersion").Span, message, version, FormatVersion)
		return config, []*diag.Finding{tooNew.Help("upgrade plugfest")}
	}
	d := &decoder{vocabulary: vocabulary}
	d.decode(place{name: "the file"}, raw, reflect.ValueOf(config).Elem())
	return config, d.findings
}
