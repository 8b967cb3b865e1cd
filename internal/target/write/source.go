package write

import (
	"net/mail"
	"net/url"
	"path"
	"strings"
	"sync"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/tree"
)

// Larger files are not searched for mentions: they are data, not scripts.
const maxSearchedSize = 1 << 20

// A Source is a plugin as its own client reads it, ready to be written for any
// target. It is shared by the targets, which do not change it.
type Source struct {
	*plugin.Plugin
	Files tree.Files // all that it ships
	// Meta holds its metadata under Claude Code's keys, each of the right type.
	Meta *syntax.Value

	mu       sync.Mutex
	mentions map[mention]bool
}

type mention struct {
	text     string
	codeOnly bool
}

// NewSource prepares a plugin for writing.
func NewSource(plug *plugin.Plugin, files tree.Files) *Source {
	return &Source{Plugin: plug, Files: files, Meta: Metadata(syntax.Merge(plug.EntryFields(), plug.Manifest)), mentions: map[mention]bool{}}
}

// Metadata picks what describes a plugin from a manifest or entry of any client.
func Metadata(fields *syntax.Value) *syntax.Value {
	meta := syntax.NewObject()
	for _, key := range [...]string{"displayName", "version", "description", "license", "category", "logo"} {
		meta.SetString(key, fields.Get(key).Str())
	}
	meta.Set("author", Person(fields.Get("author")))
	for _, key := range [...]string{"homepage", "repository"} {
		address := fields.Get(key)
		if address.Has("url") {
			address = address.Get("url")
		}
		if parsed, err := url.Parse(address.Str()); err == nil && parsed.IsAbs() {
			meta.Set(key, address)
		}
	}
	for _, key := range [...]string{"keywords", "tags"} {
		meta.Set(key, syntax.NewStrings(fields.Get(key).Strings()...).OrNil())
	}
	return meta
}

// Person returns an author or owner as an object with a name, or nil.
func Person(value *syntax.Value) *syntax.Value {
	person := syntax.NewObject().SetString("name", value.Str()).SetString("name", value.Get("name").Str())
	if !person.Has("name") {
		return nil
	}
	if email := value.Get("email").Str(); email != "" {
		if parsed, err := mail.ParseAddress(email); err == nil {
			person.SetString("email", parsed.Address)
		}
	}
	return person.SetString("url", value.Get("url").Str())
}

// Mentions reports whether any file has the text.
func (s *Source) Mentions(text string) bool { return s.search(mention{text, false}) }

// CodeMentions is Mentions for the files that are not prose or configuration.
func (s *Source) CodeMentions(text string) bool { return s.search(mention{text, true}) }

func (s *Source) search(m mention) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	found, known := s.mentions[m]
	if known {
		return found
	}
	for rel, blob := range s.Files {
		if ending := path.Ext(rel); m.codeOnly && (ending == ".md" || ending == ".json" || ending == ".mdc") {
			continue
		}
		if size, _, _ := blob.Stat(); size <= maxSearchedSize && strings.Contains(blob.Text(), m.text) {
			found = true
			break
		}
	}
	s.mentions[m] = found
	return found
}

// referred reports whether a file reaches a path of the plugin through a variable or from a sibling folder.
func (s *Source) referred(rel string) bool {
	return s.Mentions("}/"+rel) || s.Mentions("_ROOT/"+rel) || s.Mentions("../"+rel)
}
