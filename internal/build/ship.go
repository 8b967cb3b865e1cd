package build

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/discover"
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
	*asides

	mu       sync.Mutex
	links    []string        // the shipped links, whose destinations are source too
	used     map[string]bool // the files that were put into a plugin, by their path on disk
	excludes map[string]excludeUse
}

func newShipper(root *tree.Node, l *layout) *shipper {
	return &shipper{asides: newAsides(root, l), used: map[string]bool{}, excludes: map[string]excludeUse{}}
}

func (s *shipper) noteUsed(files tree.Files) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, blob := range files {
		s.used[blob.Disk] = true
	}
}

func (s *shipper) linked() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.links)
}

// A shipment is some files, and why others of them cannot be shipped.
type shipment struct {
	files    tree.Files
	withheld tree.Files               // the credential files, which ship only if they are named outright
	faults   map[string]*diag.Finding // by the path that the file would have had
	missing  *diag.Finding            // why there is nothing at all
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
	if n.Fault != nil {
		s.fault(rel, unreadable(n, n.Fault))
		return
	}
	s.files[rel] = n.Blob
	s.fault(rel, unreadable(n, n.Blob.Hold(maxHeldSize)))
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
	moved := shipment{files: tree.Files{}, withheld: tree.Files{}, missing: s.missing}
	for rel, blob := range s.files {
		moved.files[dir+"/"+rel] = blob
	}
	for rel, blob := range s.withheld {
		moved.withheld[dir+"/"+rel] = blob
	}
	for rel, f := range s.faults {
		moved.fault(dir+"/"+rel, f)
	}
	return moved
}

// isLitter reports whether a file or folder is never part of a plugin.
func isLitter(n *tree.Node) bool {
	switch n.Name {
	case "node_modules", ".DS_Store", "Thumbs.db", "desktop.ini", "__MACOSX", ".pluginpack",
		output.RecordDir, project.FileName, discover.SourceMarketplace, ReportFile:
		return true
	}
	// A folder named .env is a Python environment.
	return strings.HasPrefix(n.Name, "._") || !n.IsFile() && isPrivate(n.Name)
}

// collect returns a folder's files.
func (s *shipper) collect(dir *tree.Node) shipment {
	got := shipment{files: tree.Files{}, withheld: tree.Files{}}
	if link := dir.LinkBelow(nil); link != nil && link.Link.Outside {
		got.missing = leavesSource(link)
		return got
	}
	got.missing = cmp.Or(unreadable(dir, dir.ListError()), incomplete(dir))
	s.addFolder(&got, dir, dir)
	return got
}

// addFolder adds what lies in dir, under its path from top.
func (s *shipper) addFolder(got *shipment, dir, top *tree.Node) {
	for _, n := range dir.Entries() {
		rel := top.Rel(n)
		switch {
		case n.Ignored && dir.GitFailure() == nil:
		case isLitter(n), project.IsScenarioFile(rel), leadsToPrivate(n):
		case n.IsDir() && s.isAside(n), !n.IsDir() && s.isBuilt(n, top):
		case n.Ignored:
			if !s.holdsOnlyOutput(n) {
				got.fault(rel, leftOutOnAGuess(n))
			}
		case n.Link != nil && n.Link.Outside:
			got.fault(rel, leavesSource(n))
		case leadsToIgnored(n):
			got.fault(rel, linkToIgnored(n))
		case n.IsDir():
			s.noteLink(n)
			got.fault(rel, cmp.Or(unreadable(n, n.ListError()), incomplete(n)))
			s.addFolder(got, n, top)
		default:
			s.noteLink(n)
			got.addFile(rel, n)
			got.withholdCredentials(rel, n)
		}
	}
}

func (s *shipment) withholdCredentials(rel string, n *tree.Node) {
	if !n.IsFile() {
		return
	}
	if why := withheld(n); why != nil {
		delete(s.files, rel)
		s.withheld[rel] = n.Blob
		s.fault(rel, why)
	}
}

func (s *shipper) noteLink(n *tree.Node) {
	if n.Link != nil && n.Fault == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.links = append(s.links, n.DiskPath())
	}
}

// holdsOnlyOutput is true of a folder such as dist.
func (s *shipper) holdsOnlyOutput(dir *tree.Node) bool {
	isSource := func(n *tree.Node) bool { return !isLitter(n) && !hasRecords(n) && !s.isAside(n) }
	return dir.IsDir() && !slices.ContainsFunc(dir.Entries(), isSource)
}

func leftOutOnAGuess(n *tree.Node) *diag.Finding {
	const message = "an ignore pattern matches this, and only git knows whether it is tracked all the same"
	return diag.New(rule.GitCheckout, n.At(), message).As(diag.Error).
		Help("get git status to work in this folder, or exclude it in %s", project.FileName)
}

func linkToIgnored(n *tree.Node) *diag.Finding {
	const message = "the symbolic link leads to %s, which git ignores, so it is left out"
	return diag.New(rule.IgnoredByGit, n.At(), message, read.Quoted(n.Link.Text)).As(diag.Warning).
		Help("commit what it leads to, or name the link in the overrides of %s", project.FileName)
}

func incomplete(dir *tree.Node) *diag.Finding {
	err := dir.Incomplete()
	if err == nil {
		return nil
	}
	remedy := "git sparse-checkout disable"
	if errors.Is(err, tree.ErrSubmoduleEmpty) {
		remedy = "git submodule update --init --recursive"
	}
	return diag.New(rule.GitCheckout, dir.At(), "the build is incomplete: %v", err).Help("run %s", remedy)
}

func leadsToIgnored(n *tree.Node) bool {
	if n.Link == nil || n.Fault != nil {
		return false
	}
	root := n
	for root.Parent != nil {
		root = root.Parent
	}
	destination := root.FindIgnored(n.Link.Path)
	return destination != nil && destination.Ignored
}

func unreadable(n *tree.Node, err error) *diag.Finding {
	if err == nil {
		return nil
	}
	return diag.New(rule.UnreadableFile, n.At(), "%s", tree.Unreadable(err))
}

func leavesSource(n *tree.Node) *diag.Finding {
	const message = "the symbolic link leads out of the source, to %s"
	return diag.New(rule.SymlinkLeavesSource, n.At(), message, read.Quoted(n.Link.Text)).
		Help("copy what it leads to into the plugin, or build from a folder that holds both")
}

func leadsToPrivate(n *tree.Node) bool {
	return n.Link != nil && slices.ContainsFunc(strings.Split(n.Link.Path, "/"), isPrivate)
}

// isPrivate reports whether a name holds what a link must not carry into the output under another.
func isPrivate(name string) bool {
	return name == ".git" || (name == ".env" || strings.HasPrefix(name, ".env.")) && isEnvironmentFile(name)
}

// outputFile returns a blob as a file of a plan.
func outputFile(rel string, blob *tree.Blob) output.File {
	size, executable, _ := blob.Stat() // collect has reported any error
	file := output.File{Path: rel, Executable: executable, Exact: isScript(rel, blob)}
	if size > maxHeldSize && blob.Verbatim() {
		file.From, file.Size = blob.Disk, size
	} else {
		file.Data = blob.Bytes()
	}
	return file
}
