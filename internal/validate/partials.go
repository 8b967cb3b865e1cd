package validate

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/target/read/reference"
	"github.com/plugfest/plugfest/internal/tree"
)

// A partialSet holds a project's partials. It is nil if the project has none.
type partialSet struct {
	config *project.Config
	own    tree.Files
	// overriding holds those that replace them, by the path of the overrides that they are in.
	overriding map[string]tree.Files
}

func openPartials(config *project.Config, overlay tree.Overlay) *partialSet {
	if config.Partials == "" {
		return nil
	}
	root, err := tree.OpenWith(config.Dir, overlay)
	if err != nil {
		return nil
	}
	dir := config.Partials.Clean()
	set := &partialSet{config: config, own: partialsIn(root.FindIgnored(dir)), overriding: map[string]tree.Files{}}
	for _, plug := range config.AllPlugins() {
		for _, overrides := range plug.Value.Overrides {
			set.overriding[overrides.From] = partialsIn(root.FindIgnored(overrides.From).First(dir, path.Base(dir)))
		}
	}
	return set
}

func partialsIn(dir *tree.Node) tree.Files {
	files := tree.Files{}
	dir.Walk(func(node *tree.Node) bool {
		if node.IsFile() && !strings.HasPrefix(node.Name, ".") {
			files[dir.Rel(node)] = node.Blob
		}
		return true
	})
	return files
}

// blobs returns every partial, overriding or not.
func (s *partialSet) blobs() []*tree.Blob {
	if s == nil {
		return nil
	}
	blobs := slices.Collect(maps.Values(s.own))
	for _, files := range s.overriding {
		blobs = slices.AppendSeq(blobs, maps.Values(files))
	}
	return blobs
}

// checkMarkers reports the faulty markers of the partials within a folder. Each stops a build, included or not.
func (s *partialSet) checkMarkers(dir *tree.Node) []*diag.Finding {
	var findings []*diag.Finding
	for _, blob := range s.blobs() {
		if rel, err := filepath.Rel(dir.DiskPath(), blob.Disk); blob.Disk != "" && (err != nil || !filepath.IsLocal(rel)) {
			continue
		}
		if file, err := blob.Read(); err == nil {
			_, faults := project.ReadMarkers(file, all.Names())
			findings = append(findings, faults...)
		}
	}
	return findings
}

// forReading returns the partials as a build gives them to one plugin in one target.
func (s *partialSet) forReading(plug *plugin.Plugin) *project.Partials {
	folders := []tree.Files{s.own}
	for _, overrides := range s.config.Settings(plug.Target, plug.Name).Overrides {
		folders = append(folders, s.overriding[overrides.From])
	}
	partials := &project.Partials{}
	// Of two with one name, the first that is added counts.
	for _, files := range slices.Backward(folders) {
		for _, rel := range files.Paths() {
			if file, err := files[rel].Read(); err == nil {
				kept, _ := project.TextFor(file, plug.Target, all.Names())
				partials.Add(rel, kept)
			}
		}
	}
	return partials
}

// checkIncluded checks the references of partials in each text that includes them, since a path leads from there.
func (s *partialSet) checkIncluded(unit *discover.Unit, readings []*plugin.Plugin) []*diag.Finding {
	if s == nil {
		return nil
	}
	c := newTextChecker(unit, readings)
	partials := map[*plugin.Plugin]*project.Partials{}
	var findings []*diag.Finding
	for _, t := range promptFiles(readings, hasText) {
		for _, file := range append(reference.SkillTexts(t.prompt, c.plug), t.file) {
			if !project.TakesPartials(file.Name) || !project.HasTags(file.Blob.Text()) {
				continue
			}
			for _, plug := range t.readings {
				if partials[plug] == nil {
					partials[plug] = s.forReading(plug)
				}
				included := &text{file: file, prompt: t.prompt, readings: []*plugin.Plugin{plug}}
				findings = append(findings, c.checkExpanded(included, partials[plug])...)
			}
		}
	}
	return findings
}

// checkExpanded returns the findings that lie in the partials of a text, as its one reading gets it.
func (c *textChecker) checkExpanded(t *text, partials *project.Partials) []*diag.Finding {
	written, _ := t.file.Blob.Read() // its tags were just seen
	kept, _ := project.TextFor(written, t.readings[0].Target, all.Names())
	expanded, _ := partials.Expand(t.file.Name, kept)
	t.body = expanded.Span(0, len(expanded.Text))
	if t.file == t.prompt.File {
		t.body = syntax.ParseDocument(expanded).Exact().Body
		prompt := *t.prompt
		prompt.Body = t.body
		t.prompt = &prompt
	}
	c.findings = nil
	c.check(t)
	return slices.DeleteFunc(c.findings, func(f *diag.Finding) bool {
		// A partial reaches a client only through a build, which gives each client its own names.
		return f.Span.Written().File == written || f.Rule == rule.WrongName || f.Rule == project.RuleMarker
	})
}
