package read

import (
	"path"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/tree"
)

// DotSlash reports a path that does not start with "./".
func (p *Pass) DotSlash(value *syntax.Value) *diag.Finding {
	if value.Text == "." || strings.HasPrefix(value.Text, "./") || strings.HasPrefix(value.Text, "../") {
		return nil
	}
	f := p.Report(rule.PathInvalid, value.Span, "the path %s does not start with ./", Quoted(value.Text))
	if tree.Escapes(value.Text) || strings.ContainsAny(value.Text, `$:~\`) {
		return f.Help("give a path inside the plugin, with forward slashes, that starts with ./")
	}
	return f.Help("write %s", Quoted("./"+value.Text)).Fixed(diag.Replace(value.SubSpan(0, 0), "./"))
}

// Path follows a path that a manifest names, from dir. It returns the node or a finding.
func (p *Pass) Path(dir *tree.Node, value *syntax.Value) (*tree.Node, *diag.Finding) {
	return p.resolve(dir, value.Text, value.Span, rule.PathMissing)
}

func (p *Pass) resolve(dir *tree.Node, rel string, at diag.Span, missing *diag.Rule) (*tree.Node, *diag.Finding) {
	if tree.Escapes(rel) {
		return nil, p.Report(rule.PathOutsidePlugin, at, "%s is outside the plugin, and absent after an install", Quoted(rel)).Help("move it into the plugin")
	}
	rel = path.Clean(rel)
	if found := dir.Find(rel); found != nil {
		return found, nil
	}
	if dir.FindIgnored(rel) != nil {
		return nil, p.Report(rule.IgnoredByGit, at, "git ignores %s, so it is absent after an install", rel).Help("commit it, or take it out of .gitignore")
	}
	if other := dir.FindFold(rel); other != nil {
		return nil, p.Report(rule.WrongCase, at, "%s is spelt %s on disk, and is not found on Linux", rel, dir.Rel(other)).Help("use the same letter case in both")
	}
	f := p.Report(missing, at, "%s does not exist", diag.Clip(rel, 200))
	var siblings []string
	for _, sibling := range dir.Find(path.Dir(rel)).Children() {
		siblings = append(siblings, sibling.Name)
	}
	if strings.ContainsAny(rel, "*?") {
		f.Help("patterns are not expanded; name the folder")
	} else if near := diag.Nearest(path.Base(rel), siblings); near != "" {
		f.Help("did you mean %s?", path.Join(path.Dir(rel), near))
	}
	return nil, f
}

// Paths follows each path of a manifest key, which holds one or a list.
func (p *Pass) Paths(dir *tree.Node, value *syntax.Value) []*tree.Node {
	var nodes []*tree.Node
	for _, item := range value.List() {
		if item.Kind != syntax.String {
			continue
		}
		if n, f := p.Path(dir, item); f != nil {
			f.So("nothing is loaded from it")
		} else {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// Places returns where a manifest key says that components are, or else the default folder.
func (p *Pass) Places(dir *tree.Node, manifest *syntax.Value, key string) []*tree.Node {
	if declared := manifest.Get(key); declared.Is(syntax.String, syntax.Array) {
		return p.Paths(dir, declared)
	}
	return Present(p.Default(dir, key))
}

// Present returns the nodes that are not nil.
func Present(nodes ...*tree.Node) []*tree.Node {
	var present []*tree.Node
	for _, n := range nodes {
		if n != nil {
			present = append(present, n)
		}
	}
	return present
}

// A Listed file is a component's file, with its path below the folder that it was found in.
type Listed struct {
	File *tree.Node
	Stem string // without the ending
}

// Nested reports whether the file is in a subfolder.
func (l Listed) Nested() bool { return strings.Contains(l.Stem, "/") }

// Files lists the files with one of the endings in places, which are files or folders, at any depth.
func (p *Pass) Files(places []*tree.Node, endings ...string) []Listed {
	var found []Listed
	seen := map[*tree.Node]bool{}
	var visit func(base, n *tree.Node)
	visit = func(base, n *tree.Node) {
		for _, ending := range endings {
			if strings.HasSuffix(n.Name, ending) && !n.IsDir() && !seen[n] {
				seen[n] = true
				found = append(found, Listed{n, strings.TrimSuffix(base.Rel(n), ending)})
			}
		}
		if !seen[n] {
			for _, child := range p.Folder(n) {
				visit(base, child)
			}
		}
	}
	for _, place := range places {
		if place.IsDir() {
			visit(place, place)
		} else {
			visit(place.Parent, place)
		}
	}
	return found
}

// LinkLost reports a symbolic link that a client does not follow.
func (p *Pass) LinkLost(plug *plugin.Plugin, link *tree.Node) *diag.Finding {
	return p.Report(rule.SymlinkNotInstalled, link.At(), "%s is a symbolic link, to %s", plug.Dir.Rel(link), Quoted(link.Link.Text)).
		Help("ship real files; plugfest build turns links into them")
}
