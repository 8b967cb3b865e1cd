package lsp

import (
	"path/filepath"
	"slices"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/target/keys"
)

// spotAt returns where an offset is in a document's JSON or frontmatter, or nil.
func (d *document) spotAt(offset int) *spot {
	if filepath.Ext(d.path) == ".json" {
		return jsonSpot(d.text, offset)
	}
	return frontmatterSpot(d.buffer, offset)
}

// termsAt returns the words that are valid at a position, for the clients that read the document.
// With others, the words of every other client follow.
func (s *server) termsAt(params documentParams, others bool) (*document, *spot, []term) {
	doc := s.documentOf(params)
	if doc == nil {
		return nil, nil, nil
	}
	at := doc.spotAt(doc.offset(params.Position))
	if at == nil {
		return nil, nil, nil
	}
	var own, foreign []term
	for _, r := range s.readingsOf(doc.path) {
		kind, known := r.role()
		if !known {
			continue
		}
		own = append(own, termsOf(r.target, kind, at)...)
		if others && foreign == nil {
			for _, t := range all.Targets() {
				foreign = append(foreign, termsOf(t, kind, at)...)
			}
		}
	}
	return doc, at, append(own, foreign...)
}

func (s *server) complete(params documentParams) []completionItem {
	doc, at, terms := s.termsAt(params, false)
	items := []completionItem{}
	for _, t := range terms {
		isOffered := slices.ContainsFunc(items, func(item completionItem) bool { return item.Label == t.name })
		if isOffered || t.inert || at.isKey && slices.Contains(at.siblings, t.name) {
			continue
		}
		text := at.opening + t.name + at.closing
		if t.kind == itemValue && at.opening == `"` {
			text = t.name // true and false take no quotes
		}
		edit := textEdit{doc.rangeOf(at.start, at.end), text}
		items = append(items, completionItem{
			Label: t.name, Kind: t.kind, Detail: t.detail, Documentation: markdown(t.describe()), Edit: edit,
		})
	}
	return items
}

func (s *server) hover(params documentParams) *hover {
	doc, at, terms := s.termsAt(params, true)
	for _, t := range terms {
		if t.name == doc.text[at.start:at.end] {
			return &hover{markdown(t.describe()), doc.rangeOf(at.start, at.end)}
		}
	}
	return nil
}

// termsOf returns the words that a client takes at a spot in a file of some kind.
func termsOf(t target.Target, kind plugin.Kind, at *spot) []term {
	tables := t.Info().Keys
	switch kind {
	case plugin.HookKind:
		return hookTerms(t, at.path, at.isKey)
	case plugin.MCP, plugin.LSP:
		return serverTerms(t, kind, at.path, at.isKey)
	}
	if len(at.path) > 0 {
		key, known := tables.Of(kind).Find(at.path[0])
		// Frontmatter holds hooks under the same key as a manifest.
		place, _ := tables.Manifest.Find(at.path[0])
		switch {
		case known && !key.IsInert() && place.Holds == plugin.HookKind:
			return hookTerms(t, at.path, at.isKey)
		case key.Holds.IsCode():
			return serverTerms(t, key.Holds, at.path, at.isKey)
		}
	}
	return tableTerms(t, kind, at.path, at.isKey)
}

// tableTerms returns the keys of a table, or the values of the one key in path.
func tableTerms(t target.Target, kind plugin.Kind, path []string, isKey bool) []term {
	table := t.Info().Keys.Of(kind)
	if len(path) == 0 && isKey {
		return keyTerms(kind, table)
	}
	if len(path) != 1 || isKey {
		return nil
	}
	key, _ := table.Find(path[0])
	listsTools := slices.Contains([]string{keys.AllowedTools.Feature, keys.DeniedTools.Feature, keys.PreApproved.Feature}, key.Feature)
	switch {
	case key.Type == keys.Switch:
		return switchTerms(kind, key)
	case listsTools && !kind.IsCode():
		return toolTerms(t, promptTools)
	}
	return nil
}

// serverTerms is for a path to a server's name, with or without a key such as mcpServers before it.
func serverTerms(t target.Target, kind plugin.Kind, path []string, isKey bool) []term {
	isWrapper := func(other target.Target) bool {
		key, _ := other.Info().Keys.Manifest.Find(path[0])
		return key.Holds == kind
	}
	if len(path) > 0 && slices.ContainsFunc(all.Targets(), isWrapper) {
		path = path[1:]
	}
	if len(path) == 0 {
		return nil
	}
	return tableTerms(t, kind, path[1:], isKey)
}

// hookTerms is for a path that leads through one key, or through hooks twice, to an object of events.
func hookTerms(t target.Target, path []string, isKey bool) []term {
	runner, ok := t.(target.HookRunner)
	if !ok || len(path) == 0 {
		return nil
	}
	path = trimHandlers(path[1:])
	if len(path) == 0 {
		if isKey {
			return eventTerms(runner)
		}
		return nil
	}
	event, path := path[0], trimHandlers(path[1:])
	if !isKey && slices.Equal(path, []string{keys.Matcher.Name}) {
		return toolTerms(t, func(other target.Target) []toolName { return matcherTools(other, t, event) })
	}
	return tableTerms(t, plugin.HookKind, path, isKey)
}

func trimHandlers(path []string) []string {
	if len(path) > 0 && path[0] == keys.Handlers.Name {
		return path[1:]
	}
	return path
}
