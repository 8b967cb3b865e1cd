package build

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/tree"
)

// A file up to this size is read once and kept for every target. A larger one is streamed.
const maxHeldSize = 256 << 10

// A shipper decides which files of a folder a plugin ships.
type shipper struct {
	outputs []string // absolute
}

func newShipper(destinations []destination) *shipper {
	s := &shipper{}
	for _, to := range destinations {
		if root, err := output.Resolve(to.root); err == nil {
			s.outputs = append(s.outputs, root)
		}
	}
	return s
}

// isLitter reports whether a name is never part of a plugin.
func isLitter(name string) bool {
	switch name {
	case "node_modules", ".DS_Store", "Thumbs.db", "desktop.ini", "__MACOSX", ".env", output.RecordDir, ".pluginpack", project.FileName:
		return true
	case ".env.example", ".env.sample", ".env.template":
		return false
	}
	return strings.HasPrefix(name, ".env.") || strings.HasPrefix(name, "._")
}

// collect returns a folder's files, and a finding for each that cannot be shipped.
func (s *shipper) collect(dir *tree.Node) (tree.Files, []*diag.Finding) {
	files := tree.Files{}
	var findings []*diag.Finding
	unreadable := func(n *tree.Node, err error) {
		if err != nil {
			findings = append(findings, diag.New(rule.UnreadableFile, n.At(), "%s", tree.Unreadable(err)))
		}
	}
	leaves := func(n *tree.Node) {
		findings = append(findings, diag.New(rule.SymlinkLeavesSource, n.At(), "the symbolic link leads out of the source, to %s", read.Quoted(n.Link.Text)).
			Help("copy what it leads to into the plugin, or build from a folder that holds both"))
	}
	if link := dir.LinkBelow(nil); link != nil && link.Link.Outside {
		leaves(link)
		return files, findings
	}
	dir.Walk(func(n *tree.Node) bool {
		switch {
		case isLitter(n.Name), n.Link != nil && slices.ContainsFunc(strings.Split(n.Link.Path, "/"), isPrivate):
		case n.Link != nil && n.Link.Outside:
			leaves(n)
		case n.Fault != nil:
			unreadable(n, n.Fault)
		case n.IsDir():
			unreadable(n, n.ListError())
			return n.FindIgnored(output.RecordDir) == nil && !slices.Contains(s.outputs, n.DiskPath())
		default:
			files[dir.Rel(n)] = n.Blob
			unreadable(n, n.Blob.Hold(maxHeldSize))
		}
		return false
	})
	return files, findings
}

// isPrivate reports whether a name holds what a link must not carry into the output under another.
func isPrivate(name string) bool {
	return name == ".git" || strings.HasPrefix(name, ".env") && isLitter(name)
}

// outputFile returns a blob as a file of a plan.
func outputFile(rel string, blob *tree.Blob) output.File {
	size, executable, _ := blob.Stat() // collect has reported any error
	if size > maxHeldSize && blob.Disk != "" {
		return output.File{Path: rel, Executable: executable, From: blob.Disk, Size: size}
	}
	return output.File{Path: rel, Executable: executable, Data: blob.Bytes()}
}
