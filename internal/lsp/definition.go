package lsp

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/reference"
	"github.com/plugfest/plugfest/internal/tree"
)

// A lookup is the search for what the text at one offset refers to. Its spans point nowhere if it finds nothing.
type lookup struct {
	doc    *document
	offset int
	file   *tree.Node
	scan   *discover.Scan
}

func (s *server) definition(params documentParams) *location {
	doc := s.documentOf(params)
	if doc == nil {
		return nil
	}
	file, scan := s.nodeOf(doc.path)
	if file == nil {
		return nil
	}
	l := lookup{doc, doc.offset(params.Position), file, scan}
	var found diag.Span
	for _, r := range s.readingsOf(doc.path) {
		found = found.Or(l.link()).Or(l.reference(r)).Or(l.value(r))
	}
	for _, marketplace := range scan.Marketplaces {
		if marketplace.File == file {
			found = found.Or(firstFile(l.word(), marketplace.Root))
		}
	}
	if found.File == nil {
		return nil
	}
	path := found.AbsPath()
	found.End = found.Start
	return &location{s.uriOf(path), s.rangeOf(path, found)}
}

// firstFile returns what a path leads to from the first folder that has it. A folder is stood for by a file.
func firstFile(rel string, dirs ...*tree.Node) diag.Span {
	if rel == "" || strings.HasPrefix(rel, "/") {
		return diag.Span{}
	}
	for _, dir := range dirs {
		node := dir.FindIgnored(rel)
		if node.IsDir() {
			node = discover.FileOf(node)
		}
		if node.IsFile() {
			return node.At()
		}
	}
	return diag.Span{}
}

// skillFolder returns the folder of the skill that the file is in, or nil.
func (l lookup) skillFolder() *tree.Node {
	dir := l.file.Parent
	for dir != nil && dir.Child(read.SkillFile) == nil {
		dir = dir.Parent
	}
	return dir
}

func (l lookup) link() diag.Span {
	if !syntax.IsMarkdown(l.file.Name) {
		return diag.Span{}
	}
	whole := diag.NewFile(l.file.Display(), l.doc.text).Span(0, len(l.doc.text))
	for _, link := range syntax.RelativeLinks(whole, func(string) bool { return true }) {
		if link.Span.Start <= l.offset && l.offset <= link.Span.End {
			return firstFile(link.Path, l.file.Parent, l.skillFolder())
		}
	}
	return diag.Span{}
}

func (l lookup) reference(r reading) diag.Span {
	dialect := r.target.Info().Text
	if dialect == nil {
		return diag.Span{}
	}
	text := reference.ScanWords(l.doc.text, dialect)
	index := reference.NewIndex(r.plug, dialect)
	var found diag.Span
	for _, ref := range text.Refs {
		if l.offset < ref.Start || l.offset > ref.End {
			continue
		}
		written := text.Written(ref)
		switch {
		case ref.Kind == reference.Path && ref.From == plugin.Root:
			found = found.Or(firstFile(written, r.plug.Dir))
		case ref.Kind == reference.Path:
			found = found.Or(firstFile(written, l.skillFolder(), l.file.Parent, r.plug.Dir))
		case ref.Kind == reference.ServerTool:
			found = found.Or(serverOf(index, written))
		default:
			if prompt := text.Resolve(ref, index, l.sibling).Prompt; prompt != nil {
				found = found.Or(prompt.At)
			}
		}
	}
	return found
}

func serverOf(index *reference.Index, tool string) diag.Span {
	match, found := index.ResolveServerTool(tool, []*reference.Dialect{index.Dialect})
	for _, server := range index.Plugin.Servers {
		if found && server.Name == match.Server {
			return server.At
		}
	}
	return diag.Span{}
}

// sibling returns the index of another plugin of the project, or nil.
func (l lookup) sibling(name string) *reference.Index {
	for _, unit := range l.scan.Units {
		isListed := slices.ContainsFunc(unit.Entries, func(entry *plugin.Entry) bool { return entry.Name == name })
		if isListed || unit.Dir.Name == name {
			plug, _ := unit.Read(unit.Source())
			return reference.NewIndex(plug, unit.Source().Info().Text, name)
		}
	}
	return nil
}

// word returns the name or path under the cursor.
func (l lookup) word() string {
	start, end := stretchAround(l.doc.text, l.offset, func(c byte) bool { return isWordByte(c) || c == '.' || c == '/' || c >= 0x80 })
	return l.doc.text[start:end]
}

// value resolves a bare name in JSON or frontmatter: a file, or the agent or skill that a key of that name asks for.
func (l lookup) value(r reading) diag.Span {
	at := l.doc.spotAt(l.offset)
	if at == nil || at.isKey || len(at.path) == 0 {
		return diag.Span{}
	}
	word, key := l.word(), at.path[len(at.path)-1]
	for _, prompt := range r.plug.Prompts {
		if prompt.Name == word && strings.TrimSuffix(key, "s") == string(prompt.Kind) {
			return prompt.At
		}
	}
	if !strings.ContainsAny(word, "./") {
		return diag.Span{}
	}
	return firstFile(word, r.plug.Dir)
}
