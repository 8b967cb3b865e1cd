package target

import (
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/tree"
)

// A Sharer is a target whose client can load a plugin from the source's own folder, which other clients read too.
type Sharer interface {
	Target
	InPlace() *InPlace
}

// InPlace says what a client can be pointed at, and where its files go among the source's.
// Its paths start from the plugin's folder.
type InPlace struct {
	// Format is the one of the writer's layouts whose manifest switches off no other client's.
	Format string
	// Manifest is where the manifest goes. No other client may prefer that path to its own.
	Manifest string
	// Home is a folder at the plugin's top in which no other client looks.
	Home     string
	Pointers []Pointer
	// Fixed holds patterns for the files that stay where the writer puts them, since the client looks nowhere else.
	Fixed []string
	// Contested holds further such patterns, for paths at which authors write files of their own.
	// A built file there that has been edited is the author's from then on.
	Contested []string
	// OpensFiles says that the model is told where a skill is and reads it as a file, so a skill can send it on to another.
	OpensFiles bool
}

// A Pointer is a key of the manifest that says where the components of one kind are.
type Pointer struct {
	Kind plugin.Kind
	Key  string
	// Default is the folder or file that the client reads without the key, and that the writer fills.
	Default string
	// Copy is where translated components go instead. A folder must be as deep
	// as Default, so that relative paths to the plugin's other files still hold.
	Copy string
	// None is the value that makes the client load nothing. It is nil if the client reads Default whatever the key says.
	None *syntax.Value
	// ListsFiles says that the key cannot name a folder.
	ListsFiles bool
	// OnlyFolders says that it can name nothing else. The client then gets a copy of every prompt, and none of the other clients' files.
	OnlyFolders bool
}

// HookFolder returns the folder for the scripts that a build adds to the hooks.
func (in *InPlace) HookFolder() string { return in.Home + "/bridge" }

// Owns reports whether a path is one that only this client reads, and that a build may write.
func (in *InPlace) Owns(rel string) bool {
	holds := func(p Pointer) bool { return p.Copy != "" && tree.Within(p.Copy, rel) }
	return rel == in.Manifest || tree.Within(in.Home, rel) || slices.ContainsFunc(in.Pointers, holds) || matchesAny(in.Fixed, rel)
}

// IsFixed reports whether a file stays where the writer puts it.
func (in *InPlace) IsFixed(rel string) bool { return matchesAny(in.Fixed, rel) || in.IsContested(rel) }

// IsContested reports whether a path is among Contested.
func (in *InPlace) IsContested(rel string) bool { return matchesAny(in.Contested, rel) }

// matchesAny is path.Match for several patterns, in which "/**/" stands for any number of folders.
func matchesAny(patterns []string, rel string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		folder, name, atAnyDepth := strings.Cut(pattern, "/**/")
		if atAnyDepth {
			matched, _ := path.Match(name, path.Base(rel))
			return matched && tree.Within(folder, rel)
		}
		matched, _ := path.Match(pattern, rel)
		return matched
	})
}
