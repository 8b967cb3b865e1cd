package build

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/tree"
)

// An InstallReport is the JSON form of install-info.
type InstallReport struct {
	Version     string            `json:"version"`
	Diagnostics []diag.Diagnostic `json:"diagnostics"`
	Targets     []Install         `json:"targets"`
}

// Install says how a user installs one target's output.
type Install struct {
	Target string `json:"target"`
	// Client is the target itself, or one of the clients that a package is listed for.
	Client string `json:"client"`
	// Commands are lines for a POSIX shell.
	Commands []string `json:"commands"`
	URL      string   `json:"url"`
	Notes    []string `json:"notes"`
	Evidence Evidence `json:"evidence"`
}

// Evidence is why the way to install is believed.
type Evidence struct {
	URL        string `json:"url"`
	VerifiedAt string `json:"verifiedAt"`
	// Measured is the version of the client that the commands were run with; "" if they follow the docs only.
	Measured string `json:"measured"`
}

// Installs says how each target is installed. repository, if given, replaces the configuration's.
// plugins, if given, are the only ones to install.
func (r *Result) Installs(repository string, plugins []string) InstallReport {
	r.keepErrors()
	report := InstallReport{reportVersion, diag.Diagnostics(r.Findings), []Install{}}
	for _, rel := range r.releases {
		if len(plugins) > 0 {
			rel.plugins = slices.DeleteFunc(slices.Clone(rel.plugins), func(p *pair) bool {
				return !slices.Contains(plugins, p.name) && !slices.Contains(plugins, p.source.wantedName())
			})
			if len(rel.plugins) == 0 {
				continue
			}
		}
		where, note := r.locate(rel, repository)
		clients := rel.to.cataloguers()
		if ownMarketplaces(rel.to.Target) == nil {
			report.Targets = append(report.Targets, install(rel.to.name, rel.to.Target, where, note))
		}
		for i, client := range clients {
			where.Marketplace = rel.marketplaces[i]
			report.Targets = append(report.Targets, install(rel.to.name, client, where, note))
		}
	}
	return report
}

// PluginNames returns each name that a built plugin has, in the source or in a target.
func (r *Result) PluginNames() []string {
	var names []string
	for _, rel := range r.releases {
		for _, p := range rel.plugins {
			names = append(names, p.source.wantedName(), p.name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// locate says where users reach a release, and what the author must still do for that.
func (r *Result) locate(rel release, repository string) (where target.Release, note string) {
	config, to := r.layout.config, rel.to
	repository = cmp.Or(repository, config.Repository(to.name))
	for _, p := range rel.plugins {
		repository = cmp.Or(repository, p.meta.Get("repository").Str())
	}
	prefix := "" // the path from the repository's top to the output
	switch {
	case repository == "":
		where.Address = to.display
		if !tree.Escapes(to.display) && to.display != "." {
			where.Address = "./" + to.display
		}
		note = "This installs from the built folder. For others, set metadata.repository in " + project.FileName + "."
	case r.layout.servesFromTop(to):
		prefix = to.inProject
	case to.inProject != "." && to.settings.Repository == "":
		note = "This needs " + to.display + " at the top of that repository. " +
			"To serve every client from this one, set layout: repository in " + project.FileName + "."
	}
	if repository != "" {
		where.Address, where.Remote = gitAddress(repository), true
	}
	for _, p := range rel.plugins {
		where.Plugins = append(where.Plugins, target.Released{Name: p.name, Path: path.Join(prefix, p.folder)})
	}
	return where, note
}

func install(name string, client target.Target, where target.Release, note string) Install {
	how, info := client.Install(where), client.Info()
	result := Install{Target: name, Client: info.Name, Commands: []string{}, URL: how.URL, Notes: []string{}}
	// The facts are built in, and a test sees to it that they parse and that one is about this.
	facts, _ := target.Facts([]target.Target{client})
	for _, f := range facts {
		if slices.Contains(f.Dialect, "install") {
			result.Evidence = Evidence{f.URL, f.Date, f.Measured}
		}
	}
	for _, command := range how.Commands {
		words := make([]string, len(command))
		for i, word := range command {
			words[i] = syntax.QuoteShell(word)
			if rest, isFullPath := strings.CutPrefix(word, target.WorkingFolder); isFullPath {
				words[i] = target.WorkingFolder + syntax.QuoteShell(rest)
			}
		}
		result.Commands = append(result.Commands, strings.Join(words, " "))
	}
	if how.Note != "" {
		result.Notes = append(result.Notes, how.Note)
	}
	if note != "" && (how.Commands != nil || how.URL != "") {
		result.Notes = append(result.Notes, note)
	}
	return result
}
