package build

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/plugfest/plugfest/internal/build/watch"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/project"
)

// Scope says which changes in the project call for another build.
func (r *Result) Scope() watch.Scope {
	scope := watch.Scope{Skip: r.layout.outputs(), Inputs: map[string]bool{}}
	if r.source != nil {
		scope.Inputs = r.source.inputs()
	}
	// An error may lie in a file that does not ship, and the configuration may be a link.
	others := map[string]bool{r.layout.absolute(project.FileName): true}
	for _, f := range r.Findings {
		if f.Severity == diag.Error {
			others[filepath.FromSlash(f.Span.Path())] = true
		}
	}
	for file := range others {
		if resolved, err := output.Resolve(file); err == nil {
			scope.Inputs[resolved] = true
		}
	}
	sources, rest := placements(r.layout.config)
	for _, p := range slices.Concat(sources, rest) {
		scope.Also = append(scope.Also, p.From)
	}
	return scope
}

// inputs returns the files on disk that went into the build.
func (s *source) inputs() map[string]bool {
	inputs := maps.Clone(s.used)
	for _, f := range s.plugins {
		for _, variant := range f.variants {
			for _, blob := range variant.shipment.files {
				inputs[blob.Disk] = true
			}
		}
	}
	for _, file := range s.marketplaceFiles {
		if file.IsFile() {
			inputs[file.Blob.Disk] = true
		}
	}
	for _, link := range s.linked() {
		inputs[link] = true
	}
	delete(inputs, "") // of generated files
	return inputs
}
