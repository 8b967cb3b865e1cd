package locate

import (
	"path"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/tree"
)

// DotSlash reports a path that does not start with "./".
func DotSlash(p *read.Pass, value *syntax.Value) *diag.Finding {
	if value.Text == "." || strings.HasPrefix(value.Text, "./") || strings.HasPrefix(value.Text, "../") {
		return nil
	}
	f := p.Report(rule.PathInvalid, value.Span, "the path %s does not start with ./", read.Quoted(value.Text))
	if tree.Escapes(value.Text) || strings.ContainsAny(value.Text, `$:~\`) {
		return f.Help("give a path inside the plugin, with forward slashes, that starts with ./")
	}
	f.Help("write %s", read.Quoted("./"+value.Text))
	if start := value.SubSpan(0, 0); start != value.Span {
		f.Fixed(diag.Replace(start, "./").Titled("Start the path with ./"))
	}
	return f
}

// Path follows a path that a manifest names, from dir. It returns the node or a finding.
func Path(p *read.Pass, dir *tree.Node, value *syntax.Value) (*tree.Node, *diag.Finding) {
	return Resolve(p, dir, value.Text, value.Span, rule.PathMissing)
}

// Resolve follows a relative path from dir. If there is nothing, it returns a finding,
// whose rule is missing unless a more exact cause is known.
func Resolve(p *read.Pass, dir *tree.Node, rel string, at diag.Span, missing *diag.Rule) (*tree.Node, *diag.Finding) {
	if tree.Escapes(rel) {
		return nil, p.Report(rule.PathOutsidePlugin, at, "%s is outside the plugin, and absent after an install", read.Quoted(rel)).
			Help("move it into the plugin")
	}
	rel = path.Clean(rel)
	if found := dir.Find(rel); found != nil {
		return found, nil
	}
	if dir.FindIgnored(rel) != nil {
		return nil, p.Report(rule.IgnoredByGit, at, "git ignores %s, so it is absent after an install", rel).
			Help("commit it, or take it out of .gitignore")
	}
	if other := dir.FindFold(rel); other != nil {
		return nil, p.Report(rule.WrongCase, at, "%s is spelt %s on disk, and is not found on Linux", rel, dir.Rel(other)).
			Help("use the same letter case in both")
	}
	f := p.Report(missing, at, "%s does not exist", diag.Clip(rel, 200))
	if strings.ContainsAny(rel, "*?") {
		f.Help("patterns are not expanded; name the folder")
	} else if near := NearestSibling(dir, rel); near != "" {
		f.Help("did you mean %s?", path.Join(path.Dir(rel), near))
	}
	return nil, f
}

// NearestSibling returns the name in the same folder that a missing path most likely misspells, or "".
func NearestSibling(dir *tree.Node, rel string) string {
	var names []string
	for _, sibling := range dir.Find(path.Dir(rel)).Children() {
		names = append(names, sibling.Name)
	}
	return diag.Nearest(path.Base(rel), names)
}

// Paths follows each path of a manifest key, which holds one or a list.
func Paths(p *read.Pass, dir *tree.Node, value *syntax.Value) []*tree.Node {
	var nodes []*tree.Node
	for _, item := range value.List() {
		if item.Kind != syntax.String {
			continue
		}
		if n, f := Path(p, dir, item); f != nil {
			f.So("nothing is loaded from it")
		} else {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// Places returns where a manifest key says that components are, or else the default folder.
func Places(p *read.Pass, dir *tree.Node, manifest *syntax.Value, key string) []*tree.Node {
	if declared := manifest.Get(key); declared.Is(syntax.String, syntax.Array) {
		return Paths(p, dir, declared)
	}
	return Present(Default(p, dir, key))
}
