package build

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/tree"
)

// A tailor makes one target's version of some files, by their markers and partials.
type tailor struct {
	target   string
	partials *project.Partials // nil if the project has none
	// marked says that some text has markers, so that another target would get other files.
	marked   bool
	findings []*diag.Finding
}

// hasMarkers reports whether some Markdown among the files differs between targets.
func hasMarkers(files tree.Files) bool {
	for rel, blob := range files {
		if !syntax.IsMarkdown(rel) {
			continue
		}
		if file, err := blob.Read(); err == nil && project.HasMarkers(file) {
			return true
		}
	}
	return false
}

// newTailor reads the project's partials for a target, with those of overriding in place of their namesakes.
func (c *composer) newTailor(target string, overriding tree.Files) *tailor {
	t := &tailor{target: target}
	if c.partialFiles == nil {
		return t
	}
	files := maps.Clone(c.partialFiles)
	for rel := range overriding {
		name := project.PartialName(rel)
		maps.DeleteFunc(files, func(own string, _ *tree.Blob) bool { return project.PartialName(own) == name })
	}
	maps.Copy(files, overriding)
	t.partials = &project.Partials{}
	for _, rel := range files.Paths() {
		file, err := files[rel].Read()
		if err != nil {
			t.report(diag.New(project.RulePartial, diag.At(files[rel].Display), "%s", tree.Unreadable(err)))
		} else if !strings.HasPrefix(path.Base(rel), ".") {
			t.report(t.partials.Add(rel, t.keepOwnText(file)))
		}
	}
	return t
}

func (t *tailor) report(fault *diag.Finding) {
	if fault != nil {
		t.findings = append(t.findings, fault)
	}
}

func (t *tailor) keepOwnText(file *diag.File) *diag.File {
	kept, faults := project.TextFor(file, t.target, all.Names())
	t.marked = t.marked || kept != file
	t.findings = append(t.findings, faults...)
	return kept
}

// fit returns the target's version of a file that ships at rel, or nil if that is the file itself.
func (t *tailor) fit(rel string, blob *tree.Blob) *diag.File {
	if t.partials == nil && !syntax.IsMarkdown(rel) {
		return nil
	}
	size, _, _ := blob.Stat()
	if size > syntax.MaxFileSize || size > maxHeldSize && !project.TakesPartials(rel) {
		return nil
	}
	written, err := blob.Read()
	if err != nil {
		return nil // collecting it has said why
	}
	file := written
	if syntax.IsMarkdown(rel) {
		file = t.keepOwnText(file)
	}
	if t.partials != nil {
		var fault *diag.Finding
		file, fault = t.partials.Expand(rel, file)
		t.report(fault)
	}
	if file == written {
		return nil
	}
	return file
}

// A fitting is one version of a file.
type fitting struct {
	blob *tree.Blob
	text string
}

// fitAll replaces files with the tailor's versions. Targets that get the same text share one blob, and so one parse.
func (c *composer) fitAll(t *tailor, files tree.Files) {
	for rel, blob := range files {
		if file := t.fit(rel, blob); file != nil {
			shared, _ := c.fitted.LoadOrStore(fitting{blob, file.Text}, tree.Holding(file, blob.Executable(), file.Span(0, 0)))
			files[rel] = shared.(*tree.Blob)
		}
	}
}

// overriddenPartial returns the path in the partials folder of an overriding file that would ship at rel,
// or "" if it is no partial.
// The overrides hold that folder under its path in the project, or under its name alone.
func (c *composer) overriddenPartial(rel string, plugin tree.Files) string {
	if c.partialFiles == nil {
		return ""
	}
	for _, folder := range [...]string{c.partialsDir, path.Base(c.partialsDir)} {
		inner, inFolder := strings.CutPrefix(rel, folder+"/")
		if !inFolder {
			continue
		}
		replaces := slices.ContainsFunc(c.partialFiles.Paths(), func(own string) bool {
			return project.PartialName(own) == project.PartialName(inner)
		})
		pluginHasFolder := slices.ContainsFunc(plugin.Paths(), func(shipped string) bool { return tree.Within(folder, shipped) })
		if replaces || !pluginHasFolder {
			return inner
		}
	}
	return ""
}
