package lsp

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// A document is a file that is open in the editor.
type document struct {
	buffer
	uri, path string
	version   int
	changed   bool // since its diagnostics were last sent
}

// matchDisk gives the text the byte order mark that the saved file has. Editors hide it, yet some clients trip over it.
func (d *document) matchDisk() {
	shown := d.text[d.hidden:]
	d.buffer = buffer{text: shown}
	saved, err := syntax.ReadFile(d.path)
	if err == nil && strings.HasPrefix(saved.Text, diag.BOM) && !strings.HasPrefix(shown, diag.BOM) {
		d.buffer = savedBuffer(diag.BOM + shown)
	}
}

// documentOf returns the open document that a message is about, or nil.
func (s *server) documentOf(params documentParams) *document {
	return s.documents[pathOf(params.Document.URI)]
}

func (s *server) didOpen(params documentParams) {
	path := pathOf(params.Document.URI)
	if path == "" {
		return
	}
	doc := &document{buffer: buffer{text: params.Document.Text}, uri: params.Document.URI, path: path, changed: true}
	doc.version = params.Document.Version
	doc.matchDisk()
	s.documents[path] = doc
	s.startProject(path)
	s.reread(path)
}

func (s *server) didChange(params documentParams) {
	doc := s.documentOf(params)
	if doc == nil {
		return
	}
	for _, change := range params.Changes {
		start, end := doc.hidden, len(doc.text)
		if change.Range != nil {
			start = doc.offset(change.Range.Start)
			end = max(start, doc.offset(change.Range.End))
		}
		doc.text = doc.text[:start] + change.Text + doc.text[end:]
	}
	doc.version, doc.changed = params.Document.Version, true
	for root, p := range s.projects {
		p.stale = p.stale || isWithin(root, doc.path)
	}
}

func (s *server) didSave(params documentParams) {
	if doc := s.documentOf(params); doc != nil {
		doc.matchDisk()
		s.startProject(doc.path) // the file may be a new manifest or configuration
		s.reread(doc.path)
	}
}

func (s *server) didClose(params documentParams) {
	if doc := s.documentOf(params); doc != nil {
		delete(s.documents, doc.path)
		s.reread(doc.path)
	}
}

func (s *server) didChangeFiles(params watchedParams) {
	isNoise := func(name string) bool { return name == ".git" || name == "node_modules" }
	for _, change := range params.Changes {
		path := pathOf(change.URI)
		if !slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), isNoise) {
			s.reread(path)
		}
	}
}

// uriOf returns a file's URI, in the editor's own spelling if the file is open.
func (s *server) uriOf(path string) string {
	if doc := s.documents[path]; doc != nil {
		return doc.uri
	}
	return fileURI(path)
}

// rangeOf converts a span of the file at a path.
func (s *server) rangeOf(path string, span diag.Span) textRange {
	if doc := s.documents[path]; doc != nil {
		return doc.rangeOf(span.Start, span.End)
	}
	return savedBuffer(span.File.Text).rangeOf(span.Start, span.End)
}
