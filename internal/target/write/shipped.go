package write

import (
	"cmp"
	"path"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/read/reference"
	"github.com/plugfest/plugfest/internal/tree"
)

// A Peer is a plugin that is built for the same target, and to which a text may refer.
type Peer struct {
	*reference.Index
	// Shipped writes the plugin once on trial, so it is called only when a text needs it.
	Shipped func() *Shipped
}

// Peers are the plugins of one target.
type Peers struct {
	byName   map[string]*reference.Index
	bySource map[*plugin.Plugin]*Peer
}

// Add takes in a plugin. Of two with one name, that name means the first.
func (p *Peers) Add(peer *Peer) {
	if p.bySource == nil {
		p.byName, p.bySource = map[string]*reference.Index{}, map[*plugin.Plugin]*Peer{}
	}
	p.bySource[peer.Plugin] = peer
	for _, name := range peer.Names {
		p.byName[name] = cmp.Or(p.byName[name], peer.Index)
	}
}

// Named returns the index of the plugin with that name, or nil.
func (p *Peers) Named(name string) *reference.Index { return p.byName[name] }

// Of returns the peer that is built from a source.
func (p *Peers) Of(source *plugin.Plugin) *Peer { return p.bySource[source] }

// Shipped says under which names and paths a target has the parts of a plugin. The zero value has none of them.
type Shipped struct {
	Loaded  *plugin.Plugin // as the target's reader finds it
	Dialect *reference.Dialect

	prompts map[*plugin.Component]*plugin.Prompt
	moves   map[string]string // from a file or folder of the source to its new path
}

// Shipped matches the source with what the target's reader has loaded from the finished output.
func (o *Output) Shipped(loaded *plugin.Plugin) *Shipped {
	s := &Shipped{Loaded: loaded, Dialect: o.Dialect(), prompts: map[*plugin.Component]*plugin.Prompt{}, moves: map[string]string{}}
	byPath := map[string]*plugin.Prompt{}
	for _, prompt := range loaded.Prompts {
		if prompt.File != nil && prompt.Status != plugin.Dropped {
			byPath[prompt.File.Path] = prompt
		}
	}
	for from, to := range o.MovedFiles() {
		s.noteMove(from, to)
	}
	for _, prompt := range o.Source.Prompts {
		outcome := o.byComponent[&prompt.Component]
		switch {
		case outcome == nil: // the author may have given this target its own
			s.prompts[&prompt.Component] = namesake(prompt, loaded)
		case outcome.Fate == Dropped:
		case outcome.Path == "": // in the manifest, or where only some clients of a package look
			unread := *prompt
			if name := outcome.Written.Get("name").Str(); name != "" {
				unread.Name = name
			}
			s.prompts[&prompt.Component] = &unread
		default:
			s.prompts[&prompt.Component] = byPath[outcome.Path]
			s.noteMove(o.SourcePath(prompt), outcome.Path)
		}
	}
	return s
}

func namesake(prompt *plugin.Prompt, loaded *plugin.Plugin) *plugin.Prompt {
	for _, other := range loaded.Prompts {
		if other.Kind == prompt.Kind && other.Name == prompt.Name && other.Status != plugin.Dropped {
			return other
		}
	}
	return nil
}

// noteMove records a file's move, and that of the folders which moved with it.
func (s *Shipped) noteMove(from, to string) {
	s.moves[from] = to
	for path.Base(from) == path.Base(to) && path.Dir(from) != "." && path.Dir(to) != "." {
		from, to = path.Dir(from), path.Dir(to)
		if other, known := s.moves[from]; !known || to < other {
			s.moves[from] = to
		}
	}
}

// MovedFiles returns the new path of each file of the source that the output has, unchanged, in another place.
func (o *Output) MovedFiles() map[string]string {
	elsewhere := map[*tree.Blob]string{}
	for rel, blob := range o.Files {
		if other, known := elsewhere[blob]; o.Source.Files[rel] != blob && (!known || rel < other) {
			elsewhere[blob] = rel
		}
	}
	moved := map[string]string{}
	for rel, blob := range o.Source.Files {
		if to := elsewhere[blob]; to != "" {
			moved[rel] = to
		}
	}
	return moved
}

// Prompt returns what a prompt of the source became, or nil if the target lacks it.
func (s *Shipped) Prompt(source *plugin.Prompt) *plugin.Prompt { return s.prompts[&source.Component] }

// HasServer reports whether the target has one of the source's MCP servers.
func (s *Shipped) HasServer(name string) bool { return s.Loaded != nil && s.Loaded.HasServer(name) }

// Has reports whether the target has a file or folder at rel.
func (s *Shipped) Has(rel string) bool { return s.Loaded != nil && s.Loaded.Dir.Find(rel) != nil }

// Path returns where the target has a file or folder of the source. One that it lacks keeps its path.
func (s *Shipped) Path(rel string) string {
	if to, moved := s.moves[rel]; moved && !s.Has(rel) {
		return to
	}
	return rel
}
