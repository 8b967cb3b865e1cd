package build

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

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
	// aside holds the absolute paths of folders that no plugin above them ships:
	// the output, the overrides and the like.
	aside []string

	mu    sync.Mutex
	links []string // the shipped links, whose destinations are source too
}

func newShipper(root *tree.Node, l *layout) *shipper {
	_, others := placements(l.config)
	s, folders := &shipper{}, l.outputs()
	for _, p := range others {
		folders = append(folders, p.From)
	}
	for _, rel := range folders {
		s.aside = append(s.aside, filepath.Join(root.DiskPath(), filepath.FromSlash(rel)))
	}
	return s
}

func (s *shipper) isAside(dir *tree.Node) bool {
	path := dir.DiskPath()
	leadsThere := func(aside string) bool {
		return aside == path || dir.Link != nil && dir.Link.Outside && strings.HasPrefix(aside, path+string(filepath.Separator))
	}
	return slices.ContainsFunc(s.aside, leadsThere) || dir.FindIgnored(output.RecordDir) != nil
}

func (s *shipper) linked() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.links)
}

// A shipment is some files, and why others of them cannot be shipped.
type shipment struct {
	files   tree.Files
	faults  map[string]*diag.Finding // by the path that the file would have had
	missing *diag.Finding            // why there is nothing at all
}

func (s *shipment) fault(rel string, f *diag.Finding) {
	if f == nil {
		return
	}
	if s.faults == nil {
		s.faults = map[string]*diag.Finding{}
	}
	s.faults[rel] = f
}

func (s *shipment) addFile(rel string, n *tree.Node) {
	if s.fault(rel, unreadable(n, n.Fault)); n.Fault == nil {
		s.files[rel] = n.Blob
		s.fault(rel, unreadable(n, n.Blob.Hold(maxHeldSize)))
	}
}

// findings returns the faults of the wanted paths; of all, if wanted is nil.
func (s shipment) findings(wanted func(rel string) bool) (findings []*diag.Finding) {
	if s.missing != nil {
		findings = append(findings, s.missing)
	}
	for rel, f := range s.faults {
		if wanted == nil || wanted(rel) {
			findings = append(findings, f)
		}
	}
	return findings
}

// under returns the shipment moved into a folder.
func (s shipment) under(dir string) shipment {
	if dir == "" {
		return s
	}
	moved := shipment{files: tree.Files{}, missing: s.missing}
	for rel, blob := range s.files {
		moved.files[dir+"/"+rel] = blob
	}
	for rel, f := range s.faults {
		moved.fault(dir+"/"+rel, f)
	}
	return moved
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

// collect returns a folder's files.
func (s *shipper) collect(dir *tree.Node) shipment {
	got := shipment{files: tree.Files{}}
	if link := dir.LinkBelow(nil); link != nil && link.Link.Outside {
		got.missing = leavesSource(link)
		return got
	}
	got.missing = unreadable(dir, dir.ListError())
	dir.Walk(func(n *tree.Node) bool {
		switch {
		case isLitter(n.Name), project.IsScenarioFile(dir.Rel(n)), leadsToPrivate(n), n.IsDir() && s.isAside(n):
			return false
		case n.Link != nil && n.Link.Outside:
			got.fault(dir.Rel(n), leavesSource(n))
			return false
		case n.IsDir():
			got.fault(dir.Rel(n), unreadable(n, n.ListError()))
		default:
			got.addFile(dir.Rel(n), n)
		}
		if n.Link != nil && n.Fault == nil {
			s.mu.Lock()
			s.links = append(s.links, n.DiskPath())
			s.mu.Unlock()
		}
		return true
	})
	return got
}

func unreadable(n *tree.Node, err error) *diag.Finding {
	if err == nil {
		return nil
	}
	return diag.New(rule.UnreadableFile, n.At(), "%s", tree.Unreadable(err))
}

func leavesSource(n *tree.Node) *diag.Finding {
	return diag.New(rule.SymlinkLeavesSource, n.At(), "the symbolic link leads out of the source, to %s", read.Quoted(n.Link.Text)).
		Help("copy what it leads to into the plugin, or build from a folder that holds both")
}

func leadsToPrivate(n *tree.Node) bool {
	return n.Link != nil && slices.ContainsFunc(strings.Split(n.Link.Path, "/"), isPrivate)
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
