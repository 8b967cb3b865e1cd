package validate

import (
	"path"
	"slices"

	"github.com/plugfest/plugfest/internal/clowder/manifest"
	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/tree"
)

const clowderTarget = manifest.Target

// checkClowder checks the Clowder manifests in the focus. A file that is named,
// with clowder as the target, is taken for one whatever it looks like.
func (c *checker) checkClowder(scan *discover.Scan) outcome {
	var total outcome
	asked := slices.Contains(c.names, clowderTarget)
	if c.names != nil && !asked {
		return total
	}
	for _, file := range c.clowderCandidates(scan) {
		root, _ := file.Blob.JSON()
		if !manifest.Recognizes(file.Name, root) && (!asked || file != c.place.Focus) {
			continue
		}
		pass := read.Pass{Target: clowderTarget}
		if _, fault := pass.JSON(file, read.SkipsBOM); fault == nil {
			pass.Findings = manifest.Check(root)
		}
		total.add(Checked{Plugins: 1, Targets: []string{clowderTarget}})
		total.findings, total.some = append(total.findings, pass.Findings...), true
	}
	return total
}

func (c *checker) clowderCandidates(scan *discover.Scan) []*tree.Node {
	if c.place.Focus.IsFile() {
		return []*tree.Node{c.place.Focus}
	}
	var files []*tree.Node
	for _, dir := range scan.Folders {
		for _, file := range dir.Children() {
			if file.IsFile() && path.Ext(file.Name) == ".json" && (c.names != nil || slices.Contains(manifest.Names(), file.Name)) {
				files = append(files, file)
			}
		}
	}
	return files
}
