// Package output is the only writer of built files. It applies a plan to a
// folder without harming what it did not write, and survives being killed.
//
// A run has four steps. It surveys the folder against the plan and the records
// of earlier runs, writes what is new to a staging folder, notes in the records
// what it is about to do, and only then renames and deletes. Whenever it stops,
// every file in place is whole and is named by a record.
package output

import "fmt"

// Plan is everything that one target wants in one folder.
type Plan struct {
	Target string
	// Root is the output folder. Several plans may share one.
	Root string
	// Base, if set, is the folder at or above Root that the user named. A link
	// between the two is refused, and folders between them go once empty.
	Base  string
	Files []File
	// Keep lists folders under Root whose earlier output is not stale, because
	// their source could not be built this time.
	Keep []string
	// InPlace says that Root is the source's own folder, so a file there that no record names is never taken for output.
	InPlace bool
	// Checkout is set if Root is in a git repository.
	Checkout Checkout
}

// File is one built file. Files that share a Data slice are hashed once.
type File struct {
	Path       string // with slashes, relative to the plan's Root
	Executable bool
	Exact      bool // it does not work with other line endings
	Data       []byte
	From       string // when Data is nil, a file to stream
	Size       int64  // of From
}

func (f *File) streamed() bool { return f.Data == nil && f.From != "" }

func (f *File) size() int64 {
	if f.streamed() {
		return f.Size
	}
	return int64(len(f.Data))
}

// Options adjust a run.
type Options struct {
	// Sources are files and folders that are never written or deleted, nor is
	// anything inside them, even with Force.
	Sources []string
	// Force replaces or deletes edited files, and strangers' files in the way.
	Force bool
	// DryRun makes every check and reports every change, but touches nothing.
	DryRun bool
	// Waiting, if set, is called when another run holds a folder.
	Waiting func(root string)
}

// Result says what a run did, or with DryRun what it would do.
type Result struct {
	Changes   []Change
	Unchanged int
	Problems  []Problem
	// Refused means that a problem stopped the run before it changed anything.
	Refused bool
}

// Action is what happens to a file.
type Action string

// The actions.
const (
	Create Action = "create"
	Update Action = "update"
	Delete Action = "delete"
)

// Change is one file written or deleted.
type Change struct {
	Target string
	Root   string // as the plan gave it
	Path   string
	Action Action
}

// ProblemKind says why a file was left alone or a run was refused.
type ProblemKind int

// Edited and Stranger keep one file and let the run go on; so does Source for
// a path that only a record names. The others refuse the run.
const (
	Edited    ProblemKind = iota // we wrote it, and it has changed since
	Stranger                     // we did not write it, and it is in the way
	Source                       // it is part of the source
	Clash                        // two files want the path
	Unsafe                       // the path leaves the root or is reserved
	BadRecord                    // the record cannot be trusted
)

// Problem is a file that needs the user's attention.
type Problem struct {
	Kind    ProblemKind
	Target  string
	File    string // the plan's Root joined with the path
	Message string
}

func problemf(kind ProblemKind, target, file, format string, args ...any) Problem {
	return Problem{Kind: kind, Target: target, File: file, Message: fmt.Sprintf(format, args...)}
}
