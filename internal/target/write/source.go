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
	"github.com/plugfest/plugfest/internal/target/read/reference"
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

	// Each of these two searches all the files, so it is worked out once, and only if asked for.

	// References returns the paths, and the folders above them, that some file reaches through a variable or from a sibling folder.
	References func() map[string]bool
	// ScriptVariables returns the variables of the source's client that a script may read from its environment.
	ScriptVariables func() []string

	scans sync.Map // from a scanned text to its references
}

// NewSource prepares a plugin for writing. The spellings are those of the client that read it.
func NewSource(plug *plugin.Plugin, files tree.Files, spellings []plugin.Spelling) *Source {
	s := &Source{Plugin: plug, Files: files}
	s.Meta = Metadata(syntax.Merge(syntax.Merge(plug.EntryFields(), plug.Meta), plug.Manifest))
	s.References = sync.OnceValue(s.findReferences)
	s.ScriptVariables = sync.OnceValue(func() []string { return s.findScriptVariables(spellings) })
	for _, prompt := range plug.Prompts {
		// The author meant the switch, even if the source's own client ignores it.
		prompt.ManualOnly = prompt.ManualOnly || read.Truthy(prompt.Fields.Get(read.ManualOnlyKey))
	}
	restoreServerNames(plug)
	return s
}

// restoreServerNames gives each tool of the plugin's own servers its server's real name.
// In a tool's name clients replace such signs as the dot of my.db, and a denial would then miss that server.
func restoreServerNames(plug *plugin.Plugin) {
	for tool := range plug.Tools {
		if tool.Server == "" || plug.HasServer(tool.Server) {
			continue
		}
		for _, server := range plug.Servers {
			if server.Kind == plugin.MCP && reference.ToolSafe(server.Name, "-") == tool.Server {
				tool.Server = server.Name
			}
		}
	}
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
		words := slices.DeleteFunc(slices.Clone(fields.Get(key).List()), func(v *syntax.Value) bool { return v.Kind != syntax.String })
		meta.Set(key, syntax.NewArray(words...).OrNil())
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

func (s *Source) findScriptVariables(spellings []plugin.Spelling) []string {
	var names []string
	for _, spelling := range spellings {
		if spelling.Exported && s.ScriptMentions(spelling.Name) {
			names = append(names, spelling.Name)
		}
	}
	return names
}

// ScriptMentions reports whether a file that may be code has a variable's name as a whole word.
func (s *Source) ScriptMentions(name string) bool {
	for rel, text := range s.texts {
		ending := path.Ext(rel)
		if ending != ".md" && ending != ".json" && ending != ".mdc" && hasWord(text, name) {
			return true
		}
	}
	return false
}

func hasWord(text, word string) bool {
	for {
		before, after, found := strings.Cut(text, word)
		if !found {
			return false
		}
		joinsBefore := before != "" && read.MadeOf(before[len(before)-1:], "_")
		joinsAfter := after != "" && read.MadeOf(after[:1], "_")
		if !joinsBefore && !joinsAfter {
			return true
		}
		text = after
	}
}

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

// A scanned text is known by its words and by the client that it was written for.
type scanned struct {
	text    string
	dialect *reference.Dialect
}

// Scan returns the references of one of the source's texts. Each is scanned once for all targets.
func (s *Source) Scan(text string, d *reference.Dialect) *reference.Text {
	found, known := s.scans.Load(scanned{text, d})
	if !known {
		found, _ = s.scans.LoadOrStore(scanned{text, d}, reference.ScanWords(text, d))
	}
	return found.(*reference.Text)
}
