// Package read holds what the targets' readers have in common: opening files,
// checking fields, and walking skills, hooks, servers and marketplaces by a
// client's dialect. Messages name the cause in words that are true for every
// client, so that one mistake merges into one finding.
package read

import (
	"strings"
	"unicode"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/tree"
)

// A Site is a folder that is to be read as a plugin.
type Site struct {
	Dir   *tree.Node
	Entry *plugin.Entry // the target's marketplace entry for it, if any
	// Bare says that the folder is not packaged for any client yet, so that a
	// missing manifest is no fault.
	Bare bool
}

// A Pass collects one target's findings. It is not safe for concurrent use.
type Pass struct {
	Target   string
	Findings []*diag.Finding
	// PassedOver holds, as dropped, the components in files that the client never opens.
	PassedOver []*plugin.Component
}

// NewPlugin starts the reading of a site.
func (p *Pass) NewPlugin(site Site) *plugin.Plugin {
	plug := &plugin.Plugin{Target: p.Target, Name: site.Dir.Name, Dir: site.Dir, Entry: site.Entry}
	if site.Entry != nil {
		plug.Name = site.Entry.Name
	}
	return plug
}

// Report adds a finding for the pass's target.
func (p *Pass) Report(r *diag.Rule, at diag.Span, format string, args ...any) *diag.Finding {
	return p.Add(diag.New(r, at, format, args...))
}

// Add takes a finding that names no target yet.
func (p *Pass) Add(f *diag.Finding) *diag.Finding {
	p.Findings = append(p.Findings, f.For(p.Target, ""))
	return f
}

// Drop says that the client does not load a component, for the finding's reason.
func Drop(c *plugin.Component, f *diag.Finding) *diag.Finding {
	return Break(c, f, "the "+c.Kind.Noun()+" is dropped")
}

// Lose is Drop for a component whose meaning cannot be told either.
func Lose(c *plugin.Component, f *diag.Finding) *diag.Finding {
	c.Lost = true
	return Drop(c, f)
}

// Break is Drop in other words, for a component that fails when it is used.
func Break(c *plugin.Component, f *diag.Finding, effect string) *diag.Finding {
	c.Lower(plugin.Dropped, f.Message)
	return f.So(effect)
}

// Degrade says that a component works less well than the author meant.
func Degrade(c *plugin.Component, f *diag.Finding, effect string) *diag.Finding {
	c.Lower(plugin.Degraded, f.Message+": "+effect)
	return f.So(effect)
}

// Reject says that the client loads nothing of a plugin.
func Reject(plug *plugin.Plugin, f *diag.Finding) *diag.Finding {
	if plug.Rejected == "" {
		plug.Rejected = f.Message
	}
	return f.As(diag.Error).So("the plugin is not loaded")
}

// Unreadable reports a node that is no usable file, and returns nil for one that is.
func (p *Pass) Unreadable(n *tree.Node) *diag.Finding {
	err := n.Fault
	if n.IsFile() {
		_, err = n.Blob.Read()
	}
	switch {
	case err != nil:
		return p.Report(rule.UnreadableFile, n.At(), "%s", tree.Unreadable(err))
	case n.IsDir():
		return p.Report(rule.UnreadableFile, n.At(), "cannot be read: a folder, not a file")
	}
	return nil
}

// Folder returns the entries of a folder, which may be nil, and reports one that cannot be listed.
func (p *Pass) Folder(dir *tree.Node) []*tree.Node {
	if dir == nil {
		return nil
	}
	if dir.Fault != nil {
		p.Unreadable(dir)
	} else if err := dir.ListError(); err != nil {
		p.Report(rule.UnreadableFile, dir.At(), "%s", tree.Unreadable(err))
	}
	return dir.Children()
}

// Default finds a path that the client reads by default, and reports a near miss in letter case.
func (p *Pass) Default(dir *tree.Node, rel string) *tree.Node {
	if found := dir.Find(rel); found != nil {
		return found
	}
	if other := dir.FindFold(rel); other != nil {
		p.passOver(sketch(kindAt(rel), other), p.wrongCase(other, dir.Rel(other), rel))
	} else if ignored := dir.FindIgnored(rel); ignored != nil {
		p.Report(rule.IgnoredByGit, ignored.At(), "git ignores %s", rel).As(diag.Warning).
			So("it is missing after an install from git").Help("take it out of .gitignore")
	}
	return nil
}

func (p *Pass) wrongCase(n *tree.Node, is, want string) *diag.Finding {
	return p.Report(rule.WrongCase, n.At(), "%s must be named %s, or it is not found on Linux", is, want).
		So("nothing in it loads").Help("rename it to %s", want)
}

// UTF16Length counts text as JavaScript does.
func UTF16Length(text string) int {
	n := 0
	for _, r := range text {
		if n++; r > 0xffff {
			n++
		}
	}
	return n
}

// OneLine turns each run of white space into one space.
func OneLine(text string) string {
	afterSpace := true
	for _, r := range text {
		if r == ' ' && afterSpace || (r < ' ' || r > '~') && unicode.IsSpace(r) {
			return strings.Join(strings.Fields(text), " ")
		}
		afterSpace = r == ' '
	}
	return strings.TrimSuffix(text, " ")
}

// Made reports whether text is not empty and has only ASCII letters, digits and the further characters.
func Made(text, further string) bool {
	for i := range len(text) {
		c := text[i]
		if (c|0x20 < 'a' || c|0x20 > 'z') && (c < '0' || c > '9') && strings.IndexByte(further, c) < 0 {
			return false
		}
	}
	return text != ""
}

// Kebab reports whether a name is lower-case words joined by single hyphens,
// or by any of the further separators.
func Kebab(name, further string) bool {
	separators := "-" + further
	return Made(name, separators) && name == strings.ToLower(name) && name == strings.Trim(name, separators) &&
		!strings.Contains(name, "--") && !strings.Contains(name, "..")
}
