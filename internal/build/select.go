package build

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/tree"
)

// fetch returns what a placement names, under the paths that it gives them.
// What is named outright ships even if git ignores it.
func (c *composer) fetch(p project.Placement) (got shipment, isFile bool) {
	got = shipment{files: tree.Files{}}
	n := c.root.FindIgnored(p.From)
	if n == nil {
		got.missing = diag.New(project.RuleInvalid, p.At, "there is no file or folder %q", p.From)
		dir, name := path.Split(p.From)
		var siblings []string
		for _, sibling := range c.root.Find(dir).Children() {
			siblings = append(siblings, sibling.Name)
		}
		if near := diag.Nearest(name, siblings); near != "" {
			got.missing.Help("did you mean %q?", dir+near)
		}
		return got, false
	}
	if link := n.LinkBelow(nil); link != nil && (link.Link.Outside || leadsToPrivate(link)) {
		got.missing = leavesSource(link)
		return got, false
	}
	if !n.IsDir() {
		got.addFile(cmp.Or(p.To, n.Name), n)
		return got, true
	}
	if n.Ignored {
		if reopened, err := tree.OpenAsCommitted(path.Join(c.root.Display(), n.Path), nil); err == nil {
			n = reopened
		}
	}
	return c.collect(n).under(p.To), false
}

// selected returns the files of a shipment that a selection wants, and their faults.
// named says that the shipment is one file, which the configuration names.
func (c *composer) selected(s project.Selection, got shipment, named bool) (tree.Files, []*diag.Finding) {
	wanted := func(rel string) bool {
		return s.Ships(rel) || !s.Excludes(rel) && (named || slices.Contains(clientFiles(), rel))
	}
	released := func(rel string) bool { return got.withheld[rel] != nil && s.Names(rel) }
	files := tree.Files{}
	for rel, blob := range got.files {
		if wanted(rel) {
			files[rel] = blob
		}
	}
	for rel, blob := range got.withheld {
		if wanted(rel) && released(rel) {
			files[rel] = blob
		}
	}
	c.noteUsed(files)
	c.noteExcludes(s.Exclude, got)
	return files, got.findings(func(rel string) bool { return !released(rel) && (wanted(rel) || s.ShipsKind(rel)) })
}

// An excludeUse says what came of one item of exclude, over all plugins.
type excludeUse struct {
	matched bool
	deeper  string // a file that it would match as a line of .gitignore
}

// noteExcludes keeps account of the items that look like lines of a .gitignore, which match at any depth.
func (c *composer) noteExcludes(items []project.Content, got shipment) {
	for _, item := range items {
		pattern := strings.TrimSuffix(item.Text, "/")
		if strings.Contains(pattern, "/") || !strings.ContainsAny(item.Text, "./*?[{") {
			continue
		}
		var use excludeUse
		anywhere := project.Glob("**/" + pattern)
		for rel := range got.files {
			if item.Matches(rel) {
				use.matched = true
			} else if anywhere.Matches(rel) && (use.deeper == "" || rel < use.deeper) {
				use.deeper = rel
			}
		}
		c.mu.Lock()
		earlier := c.excludes[item.Text]
		if use.deeper == "" || earlier.deeper != "" && earlier.deeper < use.deeper {
			use.deeper = earlier.deeper
		}
		c.excludes[item.Text] = excludeUse{use.matched || earlier.matched, use.deeper}
		c.mu.Unlock()
	}
}

// idleExcludes reports the items of exclude that match nothing, while deeper files would match.
func (c *composer) idleExcludes(config *project.Config) (findings []*diag.Finding) {
	config.Raw.Walk(func(v *syntax.Value) {
		for _, item := range v.Get("exclude").List() {
			use := c.excludes[item.Str()]
			if use.matched || use.deeper == "" {
				continue
			}
			const message = "%q matches nothing at the top of a plugin, so %s is not excluded"
			f := diag.New(project.RuleInvalid, item.Span, message, item.Text, use.deeper)
			findings = append(findings, f.As(diag.Warning).Help("to match in every folder, write %q", "**/"+item.Text))
		}
	})
	return findings
}
