package build

import (
	"path/filepath"
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

func keptMarketplace(file *tree.Node, to destination) *diag.Finding {
	return diag.New(rule.OutputConflict, file.At(), "this marketplace file is yours, so it is kept").As(diag.Warning).
		For(to.name, "users get what it points at, and not "+to.inProject).
		Help("to have it written for you, with its name and all its entries, rename it to %s", discover.SourceMarketplace)
}

// checkTakeover reports what a published marketplace would lose because the source no longer has a marketplace file.
// Only the earlier output still knows what users have: the file at the top, or else the one in the target's folder.
func (a *assembly) checkTakeover(client target.Cataloguer, c *write.Catalogue) {
	if a.source.marketplaces != nil || a.layout.config.Name != "" {
		return
	}
	earlier := readEarlierMarketplace(client, c.Files[0].Path, a.layout.top.root, a.to.root)
	if earlier == nil {
		return
	}
	name := c.Files[0].Fields.Get("name").Str()
	remote := slices.IndexFunc(earlier.Entries, func(entry *plugin.Entry) bool { return entry.Remote != nil })
	var f *diag.Finding
	switch {
	case remote >= 0:
		const message = "the marketplace %s has remote entries, which the source no longer lists"
		f = diag.New(rule.OutputConflict, c.At, message, read.Quoted(earlier.Name))
		f.For(a.to.name, "its users would lose "+read.Quoted(earlier.Entries[remote].Name))
	case earlier.Name != name:
		f = diag.New(rule.OutputConflict, c.At, "the marketplace %s is now named %s", read.Quoted(earlier.Name), read.Quoted(name))
		f.As(diag.Warning).For(a.to.name, "its users know it by the old name")
	default:
		return
	}
	f.Help("keep your marketplace file as %s; or if this is meant, set name in %s", discover.SourceMarketplace, project.FileName)
	a.report(f)
}

// readEarlierMarketplace reads a client's marketplace file from the first of the folders that has a sound one.
func readEarlierMarketplace(client target.Cataloguer, rel string, dirs ...string) *plugin.Marketplace {
	for _, dir := range dirs {
		file, err := syntax.ReadFile(filepath.Join(dir, filepath.FromSlash(rel)))
		if err != nil {
			continue
		}
		root := tree.Files{rel: tree.Holding(file, false, diag.Span{})}.Tree("", ".")
		earlier := client.ReadMarketplace(target.NewPass(client), root, root.Find(rel))
		if earlier.Rejected == "" {
			return earlier
		}
	}
	return nil
}
