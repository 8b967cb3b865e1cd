package discover

import (
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/tree"
)

// owners returns the targets that have a manifest of their own in a folder.
func owners(dir *tree.Node) []target.Target {
	return slices.DeleteFunc(all.Targets(), func(t target.Target) bool { return !t.Owns(dir) })
}

// marketplaceFile returns the first of the paths that is a marketplace. A file
// at the root could be anything, so it must look like one.
func marketplaceFile(dir *tree.Node, paths []string) *tree.Node {
	for _, rel := range paths {
		file := dir.Find(rel)
		if file == nil {
			continue
		}
		if file.Parent != dir || file.IsFile() && strings.Contains(file.Blob.Text(), `"plugins"`) {
			return file
		}
	}
	return nil
}

// cataloguers returns the targets that have a marketplace of their own in a folder.
func cataloguers(dir *tree.Node, find func(dir *tree.Node, paths []string) *tree.Node) []target.Cataloguer {
	var found []target.Cataloguer
	var mirrors []*tree.Node
	for _, t := range all.Targets() {
		c, ok := t.(target.Cataloguer)
		if !ok {
			continue
		}
		reads, own := c.MarketplaceFiles()
		file := find(dir, own)
		if file == nil {
			continue
		}
		found = append(found, c)
		for _, rel := range reads[len(own):] {
			if other := dir.Find(rel); other.IsFile() && file.IsFile() && other.Blob.Text() == file.Blob.Text() {
				mirrors = append(mirrors, other)
			}
		}
	}
	// A copy of one client's file, in a place that it also reads, is not meant for that place's owner.
	return slices.DeleteFunc(found, func(c target.Cataloguer) bool {
		_, own := c.MarketplaceFiles()
		return slices.Contains(mirrors, find(dir, own))
	})
}

// projectTargets returns the targets whose own folder of loose components is in a folder.
// One that several share, such as .agents/skills, counts for all of them.
func projectTargets(dir *tree.Node) []target.Target {
	return slices.DeleteFunc(all.Targets(), func(t target.Target) bool {
		loose := t.Info().Loose
		if _, readsMore := t.(target.ProjectReader); readsMore {
			home := dir.Find(path.Dir(loose[0]))
			return home.First("skills", "commands", "agents") == nil && dir.First(t.Info().LoosePrompts...) == nil
		}
		for i, rel := range loose {
			if dir.Find(rel) != nil && (i == 0 || !isAnothersOwn(rel)) {
				return false
			}
		}
		return true
	})
}

// isAnothersOwn reports whether a folder of loose skills is the first choice of some target.
func isAnothersOwn(rel string) bool {
	return slices.ContainsFunc(all.Targets(), func(t target.Target) bool {
		loose := t.Info().Loose
		return len(loose) > 0 && loose[0] == rel
	})
}

// hasSkill reports whether a folder is a skill, or has one at most depth levels below.
func hasSkill(dir *tree.Node, depth int) bool {
	if dir.FindFold(read.SkillFile) != nil {
		return true
	}
	return depth > 0 && slices.ContainsFunc(dir.Children(), func(child *tree.Node) bool {
		return child.IsDir() && hasSkill(child, depth-1)
	})
}

// skillDepth is how many levels of folders are searched for a skill.
const skillDepth = 3

// unpackaged returns the unit of a folder that has components and no manifest, or nil.
func unpackaged(dir *tree.Node, isRoot bool) *Unit {
	hasSkills := hasSkill(dir.FindFold("skills"), skillDepth)
	switch {
	case (hasSkills || isRoot) && hasPromptsOrHooks(dir), hasSkills && dir.Child(".mcp.json") != nil:
		// Only the first target, the usual source, loads these without a manifest.
		return &Unit{Shape: Bare, Dir: dir, Targets: all.Targets()[:1]}
	case hasSkills:
		return &Unit{Shape: Bare, Dir: dir, Targets: all.Targets()}
	case hasSkill(dir, 0), isRoot && isFolderOfSkills(dir):
		return &Unit{Shape: Skills, Dir: dir, Targets: all.Targets()}
	}
	return nil
}

// hasPromptsOrHooks reports whether a folder has agents, commands or hooks in their usual places.
func hasPromptsOrHooks(dir *tree.Node) bool {
	isPrompt := func(n *tree.Node) bool {
		return n.IsFile() && strings.HasSuffix(n.Name, ".md") && strings.HasPrefix(n.Blob.Text(), "---")
	}
	return slices.ContainsFunc(dir.Child("agents").Children(), isPrompt) ||
		slices.ContainsFunc(dir.Child("commands").Children(), isPrompt) ||
		dir.Find("hooks/hooks.json") != nil
}

// isFolderOfSkills reports whether a folder is named for its skills, or has them as its own folders with no plugin among them.
func isFolderOfSkills(dir *tree.Node) bool {
	if dir.Name == "skills" && hasSkill(dir, skillDepth) {
		return true
	}
	mayBePlugin := func(child *tree.Node) bool {
		return child.IsDir() && (len(owners(child)) > 0 || !hasSkill(child, 0) && hasSkill(child, skillDepth))
	}
	return hasSkill(dir, 1) && !slices.ContainsFunc(dir.Children(), mayBePlugin)
}

// ComponentFolders are the folders at a plugin's top that usually hold its components.
var ComponentFolders = []string{"skills", "agents", "commands", "rules", "hooks"}

// isComponentFolder reports whether a name is that of a folder which a plugin's readers cover.
func isComponentFolder(name string) bool {
	return slices.Contains(ComponentFolders, name) || isManifestFolder(name)
}

// isManifestFolder reports whether a name is like .claude-plugin.
func isManifestFolder(name string) bool {
	return strings.HasPrefix(name, ".") && strings.HasSuffix(name, "plugin")
}

// Reshapes reports whether an edit to a file can change what a scan finds.
// A scan reads only manifests, marketplaces, and whether a prompt starts with frontmatter.
func Reshapes(name, before, after string) bool {
	return path.Ext(name) == ".json" || strings.HasPrefix(before, "---") != strings.HasPrefix(after, "---")
}
