package validate

import (
	"path"
	"slices"

	"github.com/plugfest/plugfest/internal/clowder/manifest"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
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
		if findings, isManifest := c.checkClowderFile(file, asked && file == c.place.Focus); isManifest {
			total.add(Checked{Plugins: 1, Targets: []string{clowderTarget}})
			total.findings = append(total.findings, findings...)
			total.inFocus = true
		}
	}
	return total
}

func (c *checker) checkClowderFile(file *tree.Node, certain bool) (findings []*diag.Finding, isManifest bool) {
	if manifest.IsYAML(file.Name) {
		if source, err := file.Blob.Read(); err == nil {
			return manifest.CheckYAML(source, certain, c.capabilities)
		}
	}
	root, bad := file.Blob.JSON()
	brokenManifest := bad != nil && path.Ext(file.Name) == ".json" && manifest.Resembles(file.Blob.Text())
	if !certain && !brokenManifest && !manifest.Recognizes(file.Name, root) {
		return nil, false
	}
	pass := read.Pass{Target: clowderTarget}
	if _, fault := check.JSON(&pass, file, check.SkipsBOM); fault != nil {
		return pass.Findings, true
	}
	return manifest.Check(root, c.capabilities), true
}

func (c *checker) clowderCandidates(scan *discover.Scan) []*tree.Node {
	if c.place.Focus.IsFile() {
		return []*tree.Node{c.place.Focus}
	}
	var files []*tree.Node
	for _, dir := range scan.Folders {
		for _, file := range dir.Children() {
			// Opening every JSON file of a repository would cost more than the rest of the run.
			anyName := path.Ext(file.Name) == ".json" && (c.names != nil || dir == c.place.Focus)
			if file.IsFile() && (slices.Contains(manifest.Names(), file.Name) || anyName && manifest.Resembles(file.Blob.Text())) {
				files = append(files, file)
			}
		}
	}
	return files
}
