// Package gen turns a contract into source code that enforces it, and keeps
// the files on disk in step. Each language has an emitter in a folder here.
package gen

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/gen/golang"
	"github.com/plugfest/plugfest/internal/contract/gen/model"
	"github.com/plugfest/plugfest/internal/contract/gen/python"
	"github.com/plugfest/plugfest/internal/contract/gen/rust"
	"github.com/plugfest/plugfest/internal/contract/gen/typescript"
	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

type language struct {
	name, extension string
	emit            func(*model.Contract) ([]byte, error)
	ownFolder       bool // two contracts cannot share a folder
}

func languages() []language {
	return []language{
		{"go", ".go", golang.Emit, true},
		{"typescript", ".ts", typescript.Emit, false},
		{"rust", ".rs", rust.Emit, false},
		{"python", ".py", python.Emit, false},
	}
}

// Languages returns the names of the languages.
func Languages() []string {
	var names []string
	for _, l := range languages() {
		names = append(names, l.name)
	}
	return names
}

// Settings shape the generated code without a change to the schema.
type Settings = model.Settings

// Naming is a way to name variants.
type Naming = model.Naming

// Namings returns the names of the namings.
func Namings() []string { return []string{string(model.Stable), string(model.Positional)} }

// Request is one contract, wanted in one language.
type Request struct {
	Name     string
	Language string // its name, or its files' extension
	Out      string // the folder
	// Settings with no Naming keep the one that the files in the folder were written with.
	Settings
	// Versions is the contract, then any older versions that must coexist with it.
	Versions []*schema.Document
	// Neighbours names the project's contracts. The files of one called wire-v2 are not those of wire's version 2.
	Neighbours []string
}

// ReportVersion is the version of [Report]'s JSON form.
const ReportVersion = "1.1.0"

// Report lists the files that were generated.
type Report struct {
	Version  string    `json:"version"`
	Files    []string  `json:"files"`
	Warnings []Warning `json:"warnings,omitempty"`
}

// Warning is something that makes generated code less useful than it looks.
type Warning struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

func (w Warning) String() string {
	return diag.Safe(fmt.Sprintf("%s:%d: warning: %s", w.File, w.Line, w.Message))
}

// NameFor derives a contract's name from its file: aci-0.3.0.schema.json is aci.
func NameFor(file string) string {
	stem, _, _ := strings.Cut(filepath.Base(file), ".")
	if cut := strings.LastIndexAny(stem, "-_"); cut > 0 && strings.Trim(stem[cut+1:], "v0123456789") == "" {
		stem = stem[:cut]
	}
	return stem
}

// Plan returns the files that a request comes to. It writes nothing.
func Plan(r Request) ([]File, error) {
	i := slices.IndexFunc(languages(), func(l language) bool { return l.name == r.Language || l.extension == "."+r.Language })
	if i < 0 {
		return nil, fmt.Errorf("no emitter for %q: choose one of %s", r.Language, strings.Join(Languages(), ", "))
	}
	lang := languages()[i]
	var files []File
	for _, doc := range r.Versions {
		name, path, err := r.locate(lang, doc)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(files, func(f File) bool { return f.Path == path }) {
			return nil, fmt.Errorf("%s: version %s is compatible with another that is listed, so the newer one serves both",
				doc.VersionAt.Span.Path(), doc.Version)
		}
		file, err := r.generate(lang, doc, name, path)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// locate returns the name and the path of the module for one version of the contract.
func (r Request) locate(lang language, doc *schema.Document) (name, path string, err error) {
	name, dir := moduleName(r.Name), r.Out
	if len(r.Versions) > 1 {
		if doc.Version == nil {
			return "", "", fmt.Errorf("%s: a schema needs a version to coexist with another", doc.VersionAt.Span.Path())
		}
		name += "_v" + strings.ReplaceAll(doc.Version.Series(), ".", "_")
		if lang.ownFolder {
			dir = filepath.Join(dir, name)
		}
	}
	return name, filepath.Join(dir, name+lang.extension), nil
}

func (r Request) generate(lang language, doc *schema.Document, name, path string) (File, error) {
	settings := r.Settings
	if settings.Naming == "" {
		settings.Naming = r.namingOnDisk(path)
	}
	contract, err := model.Lower(doc, name, settings)
	// The settings are written for the current version, so an older one may lack what they name.
	if contract.Unmatched != nil && doc == r.Versions[0] {
		err = errors.Join(append(contract.Unmatched, err)...)
	}
	if err != nil {
		return File{}, err
	}
	source, err := lang.emit(contract)
	if err != nil {
		return File{}, err
	}

	file := File{Path: path, Text: string(source)}
	for _, w := range slices.Concat(doc.Warnings, contract.Warnings) {
		file.Warnings = append(file.Warnings, Warning{w.Place.Span.Path(), w.Place.Line(), w.Place.Path + ": " + w.Message})
	}
	if r.Naming == "" && contract.Outdated != nil {
		names := diag.Clip(strings.Join(contract.Outdated, ", "), 80)
		message := "the file keeps its positional naming, so reordering the schema can swap what a name means (" + names + "); " +
			"to rename once, pass --naming stable or set `naming: stable`"
		file.Warnings = append(file.Warnings, Warning{syntax.DisplayPath(path), 2, message})
	}
	return file, nil
}

// goSuffixes are the ends of a file's name that make Go leave it out of some builds.
const goSuffixes = "test aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd plan9 solaris " +
	"wasip1 windows zos 386 amd64 amd64p32 arm armbe arm64 arm64be loong64 mips mipsle mips64 mips64le mips64p32 mips64p32le " +
	"ppc ppc64 ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm"

// pythonModules are those that the generated Python needs, and that a file of the same name would hide.
const pythonModules = "abc collections dataclasses enum functools json math pydantic re types typing"

// moduleName makes a name that every language can import.
func moduleName(name string) string {
	words := model.Split(name)
	last := strings.ToLower(words[len(words)-1])
	if len(words) > 1 && slices.Contains(strings.Fields(goSuffixes), last) {
		words = append(words, "contract")
	}
	return model.Avoid(words.Snake(), pythonModules, "_contract")
}
