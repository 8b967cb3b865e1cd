package write

import (
	"net/mail"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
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

	// Each of these searches all the files, so it is worked out once, and only if asked for.
	References      func() map[string]bool
	ScriptVariables func() []string
}

// NewSource prepares a plugin for writing.
func NewSource(plug *plugin.Plugin, files tree.Files) *Source {
	s := &Source{Plugin: plug, Files: files, Meta: Metadata(syntax.Merge(plug.EntryFields(), plug.Manifest))}
	s.References, s.ScriptVariables = sync.OnceValue(s.findReferences), sync.OnceValue(s.findScriptVariables)
	return s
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

// texts yields the files that are small enough to search.
func (s *Source) texts(yield func(rel, text string) bool) {
	for rel, blob := range s.Files {
		if size, _, _ := blob.Stat(); size <= maxSearchedSize && !yield(rel, blob.Text()) {
			return
		}
	}
}

// findScriptVariables returns the plugin variables that a script may read from its environment.
func (s *Source) findScriptVariables() []string {
	return slices.DeleteFunc([]string{"CLAUDE_PLUGIN_ROOT", "CURSOR_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "CLAUDE_PROJECT_DIR"}, func(name string) bool {
		for rel, text := range s.texts {
			if ending := path.Ext(rel); ending != ".md" && ending != ".json" && ending != ".mdc" && strings.Contains(text, name) {
				return false
			}
		}
		return true
	})
}

// findReferences returns the paths, and the folders above them, that some file
// reaches through a variable or from a sibling folder.
func (s *Source) findReferences() map[string]bool {
	found := map[string]bool{}
	for _, text := range s.texts {
		for _, lead := range [...]string{"}/", "_ROOT/", "../"} {
			for _, rest, ok := strings.Cut(text, lead); ok; _, rest, ok = strings.Cut(rest, lead) {
				rel := strings.TrimRight(LeadingPath(rest), "./")
				for ; rel != "" && rel != "." && rel != "/" && !found[rel]; rel = path.Dir(rel) {
					found[rel] = true
				}
			}
		}
	}
	return found
}

// LeadingPath returns the plain path with which a text starts.
func LeadingPath(text string) string {
	end := 0
	for end < min(len(text), 256) && read.MadeOf(text[end:end+1], "/._-") {
		end++
	}
	return text[:end]
}
