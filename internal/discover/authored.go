package discover

import (
	"path"
	"slices"

	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/tree"
)

// SourceMarketplace is the name that an author gives a marketplace file, so that a build can write the one that clients read.
const SourceMarketplace = "marketplace.source.json"

// SearchAuthored is Search for what the author wrote. It prefers a SourceMarketplace
// to the file beside it, and passes over a marketplace that only leads into built output.
func SearchAuthored(root *tree.Node, asked []target.Target) *Scan {
	return (&Scan{Root: root, asked: asked, authored: true}).run()
}

// marketplaceFile is the function of that name, with the preference of an authored scan.
func (s *Scan) marketplaceFile(dir *tree.Node, paths []string) *tree.Node {
	for i, rel := range paths {
		source := dir.Find(path.Join(path.Dir(rel), SourceMarketplace))
		if s.authored && source != nil {
			return source
		}
		if file := marketplaceFile(dir, paths[i:i+1]); file != nil {
			return file
		}
	}
	return nil
}

// leadsIntoOutput reports whether all of a marketplace's local plugins were built below it.
func leadsIntoOutput(marketplace *plugin.Marketplace) bool {
	local := slices.DeleteFunc(slices.Clone(marketplace.Entries), func(entry *plugin.Entry) bool { return entry.Remote != nil })
	isSource := func(entry *plugin.Entry) bool { return !inOutput(entry.Dir, marketplace.Root) }
	return len(local) > 0 && !slices.ContainsFunc(local, isSource)
}

// inOutput reports whether a folder is, or lies in, an output folder below top.
func inOutput(dir, top *tree.Node) bool {
	for ; dir != nil && dir != top; dir = dir.Parent {
		if dir.FindIgnored(output.RecordDir) != nil && holdsOutput(dir) {
			return true
		}
	}
	return false
}

// holdsFixtures reports whether a folder is one for tests, and not a plugin or skill that happens to have such a name.
func holdsFixtures(dir *tree.Node) bool {
	switch dir.Name {
	case "test", "tests", "__tests__", "testdata", "test-data", "fixture", "fixtures", "__fixtures__", "test-fixtures", "test_fixtures":
		return len(owners(dir)) == 0 && dir.FindFold(read.SkillFile) == nil
	}
	return false
}
