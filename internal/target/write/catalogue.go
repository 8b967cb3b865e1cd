package write

import (
	"cmp"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
)

// A Catalogue is a marketplace being written for one target, in memory.
type Catalogue struct {
	read.Pass
	Name, Description, Version string
	Owner                      *syntax.Value // always has a name
	At                         diag.Span     // where the source declares it
	// Own is this target's reading of a marketplace that the author wrote for it, or nil.
	Own   *plugin.Marketplace
	Items []Item

	Files []CatalogueFile
}

// A CatalogueFile is a marketplace file to be written.
type CatalogueFile struct {
	Path   string
	Fields *syntax.Value
	// Mirror marks a copy that is left out where another target needs the path.
	Mirror bool
}

// An Item is one plugin of a catalogue: built at Path, or Remote.
type Item struct {
	Name   string
	Path   string
	Remote *plugin.Remote
	Meta   *syntax.Value // as in Source
	Entry  *plugin.Entry // in the source's marketplace, if there is one
	At     diag.Span
}

// Head starts the marketplace: the author's own without its entries, or else an object with the name.
func (c *Catalogue) Head() *syntax.Value {
	if c.Own == nil || c.Own.Fields == nil {
		return syntax.NewObject().SetString("name", PlainName(c.Name))
	}
	head := c.Own.Fields.Clone().Delete("plugins")
	if metadata := head.Get("metadata"); metadata.Has("pluginRoot") {
		head.Set("metadata", metadata.Clone().Delete("pluginRoot"))
	}
	return head
}

// Entry starts an item's entry: the author's own for this target, or else those keys of its metadata.
func (c *Catalogue) Entry(item Item, source *syntax.Value, keys ...string) *syntax.Value {
	fields := item.Meta.Pick(keys...)
	name := item.Name
	if item.Entry != nil {
		name = item.Entry.Name
	}
	if own := c.Own.Entry(name); own != nil {
		fields = own.Fields.Clone()
		if item.Remote == nil {
			// The built plugin's manifest says all of this now.
			fields.Delete("strict", "skills", "commands", "agents", "hooks", "mcpServers", "lspServers")
		} else if own.Remote != nil {
			source = fields.Get("source")
		}
	}
	if source == nil {
		c.Unlisted(item)
		return nil
	}
	return syntax.Merge(syntax.NewObject().SetString("name", item.Name).Set("source", source), fields.Delete("name", "source"))
}

// Entries returns the list of entries. local and remote spell the sources; remote may return nil.
func (c *Catalogue) Entries(
	local func(dir string) *syntax.Value, remote func(*plugin.Remote) *syntax.Value, finish func(Item, *syntax.Value), keys ...string,
) *syntax.Value {
	list := syntax.NewArray()
	for _, item := range c.Items {
		source := local(item.Path)
		if item.Remote != nil {
			source = remote(item.Remote)
		}
		if entry := c.Entry(item, source, keys...); entry != nil {
			if finish != nil {
				finish(item, entry)
			}
			list.Append(entry)
		}
	}
	return list
}

// Unlisted reports a remote plugin that the target cannot point at.
func (c *Catalogue) Unlisted(item Item) {
	c.Report(rule.RemoteSourceDropped, item.At, "the source of %s is remote", read.Quoted(item.Name)).
		So("it cannot be listed, and is left out")
}

// Put adds the marketplace file.
func (c *Catalogue) Put(path string, fields *syntax.Value) {
	c.Files = append(c.Files, CatalogueFile{Path: path, Fields: fields})
}

// DotSlash spells a local source as "./dir".
func DotSlash(dir string) *syntax.Value {
	if dir == "." {
		dir = ""
	}
	return syntax.NewString("./" + dir)
}

// GitURL returns a remote's git address.
func GitURL(remote *plugin.Remote) string {
	if repo := cmp.Or(remote.Repo, remote.URL); !read.IsURL(repo) && strings.Count(repo, "/") == 1 {
		return "https://github.com/" + repo + ".git"
	}
	return remote.URL
}

// GitSource spells a remote in git as the url or git-subdir source that several clients share.
// It returns nil for any other remote.
func GitSource(remote *plugin.Remote) *syntax.Value {
	if GitURL(remote) == "" || remote.Archive {
		return nil
	}
	kind := "url"
	if remote.Path != "" {
		kind = "git-subdir"
	}
	return syntax.NewObject().SetString("source", kind).SetString("url", GitURL(remote)).
		SetString("path", remote.Path).SetString("ref", remote.Ref).SetString("sha", remote.SHA)
}

// GitOrNPMSource is GitSource for a client that also installs from npm.
func GitOrNPMSource(remote *plugin.Remote) *syntax.Value {
	if remote.Package == "" {
		return GitSource(remote)
	}
	return syntax.NewObject().SetString("source", "npm").SetString("package", remote.Package).SetString("version", remote.Version)
}
