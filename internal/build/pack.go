package build

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/rule"
)

// PackOptions say how to pack.
type PackOptions struct {
	Ending    string // "tar.gz" or "zip"
	PerPlugin bool
	To        string // "" for the usual folder
}

// A PackReport is the JSON form of a pack.
type PackReport struct {
	Version     string            `json:"version"`
	Diagnostics []diag.Diagnostic `json:"diagnostics"`
	Archives    []Packed          `json:"archives"`
}

// Packed is one archive.
type Packed struct {
	Target string `json:"target"`
	File   string `json:"file"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

// Pack writes the plans as archives. After an error it writes none.
func (r *Result) Pack(ctx context.Context, how PackOptions, opts output.Options) (PackReport, error) {
	shipping := slices.DeleteFunc(slices.Clone(r.Findings), func(f *diag.Finding) bool { return !isShippingWarning(f) })
	r.keepErrors()
	r.addFindings(shipping)
	report := PackReport{Version: reportVersion, Archives: []Packed{}}
	dest := r.layout.archives()
	if how.To != "" {
		dest.Root, dest.Base = how.To, how.To
	}
	var archives []output.Archive
	var targets []string // of each archive
	for _, rel := range r.releases {
		for _, archive := range rel.archives(how) {
			archives = append(archives, archive)
			targets = append(targets, rel.to.name)
		}
	}
	if !r.Failed() {
		opts.Sources = r.Sources
		packed, err := output.Pack(ctx, dest, archives, opts)
		if err != nil {
			return report, err
		}
		r.addProblems(packed.Problems)
	}
	if !r.Failed() { // as it has now, if a file was in an archive's way
		for i, archive := range archives {
			report.Archives = append(report.Archives, Packed{targets[i], shown(dest.Root, archive.Name), archive.Size, archive.SHA256})
		}
	}
	report.Diagnostics = diag.Diagnostics(r.Findings)
	return report, nil
}

// isShippingWarning picks what must be said again of an archive: that it holds a secret, or not the files that were meant.
func isShippingWarning(f *diag.Finding) bool {
	rules := []*diag.Rule{rule.LiteralSecret, rule.CredentialFile, rule.GitCheckout, rule.IgnoredByGit, project.RuleInvalid}
	return f.Severity == diag.Warning && slices.Contains(rules, f.Rule)
}

func (rel release) archives(how PackOptions) (archives []output.Archive) {
	name := func(stem, version string) string {
		// A version is any text, and must not choose the folder.
		words := strings.FieldsFunc(version, func(r rune) bool {
			isAlphanumeric := r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
			return !isAlphanumeric && r != '.' && r != '+'
		})
		return strings.Join(slices.Concat([]string{stem}, words, []string{rel.to.name}), "-") + "." + how.Ending
	}
	if !how.PerPlugin {
		version := rel.version
		if len(rel.plugins) == 1 {
			version = cmp.Or(version, rel.plugins[0].meta.Get("version").Str())
		}
		return []output.Archive{{Name: name(rel.name, version), Files: rel.files}}
	}
	for _, p := range rel.plugins {
		files := slices.Clone(p.files)
		for i := range files {
			files[i].Path = strings.TrimPrefix(files[i].Path, p.prefix())
		}
		archives = append(archives, output.Archive{Name: name(p.name, p.meta.Get("version").Str()), Files: files})
	}
	return archives
}
