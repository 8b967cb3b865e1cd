// Package ignore matches paths against .gitignore files as git does.
package ignore

import (
	"slices"
	"strings"
)

// Stack holds the ignore files that govern one folder. It is immutable, so the
// branches of a parallel walk can share it. The nil Stack ignores nothing.
type Stack struct {
	parent   *Stack
	prefix   string // the file's folder and a slash; empty at the root
	patterns []pattern
}

// Push returns s with the ignore file of dir on top, where it outranks the
// others. dir is a slash path from the repository's root, or "" for the root.
func (s *Stack) Push(dir string, gitignore []byte) *Stack {
	var patterns []pattern
	for line := range strings.SplitSeq(strings.TrimPrefix(string(gitignore), "\uFEFF"), "\n") {
		if p, ok := parsePattern(strings.TrimSuffix(line, "\r")); ok {
			patterns = append(patterns, p)
		}
	}
	if len(patterns) == 0 {
		return s
	}
	slices.Reverse(patterns) // the last match decides
	if dir != "" {
		dir += "/"
	}
	return &Stack{parent: s, prefix: dir, patterns: patterns}
}

// Ignored reports whether a pattern excludes path, a slash path from the
// repository's root. It does not look at the folders above path: like git, a
// walk must not enter a folder that is ignored.
func (s *Stack) Ignored(path string, isDir bool) bool {
	name := path[strings.LastIndexByte(path, '/')+1:]
	for ; s != nil; s = s.parent {
		rel, ok := strings.CutPrefix(path, s.prefix)
		if !ok {
			continue
		}
		for i := range s.patterns {
			if p := &s.patterns[i]; p.mayMatch(name) && p.matches(rel, name, isDir) {
				return !p.negated
			}
		}
	}
	return false
}
