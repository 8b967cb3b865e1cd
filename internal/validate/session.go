package validate

import (
	"context"
	"maps"
	"path/filepath"

	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/project"
)

// A Session checks one path again and again while its files are edited.
// Each result is that of Run, but only the plugins that an edit is in are read again.
type Session struct {
	Path string

	unsaved map[string]string // as of the last check
	memo    *memo
}

// Reset makes the next check read everything, as is needed after a change on disk.
func (s *Session) Reset() { s.memo = nil }

// Scan returns what the last check found in the tree, or nil if it failed.
func (s *Session) Scan() *discover.Scan {
	if s.memo == nil {
		return nil
	}
	return s.memo.scan
}

// Check is Run for the session's path, with this unsaved text.
func (s *Session) Check(ctx context.Context, unsaved map[string]string) (*Result, error) {
	if s.memo == nil || !s.catchUp(unsaved) {
		s.memo = newMemo()
	}
	s.unsaved = maps.Clone(unsaved)
	result, err := Run(ctx, Options{Paths: []string{s.Path}, Unsaved: unsaved, memo: s.memo})
	if err != nil {
		s.Reset()
	}
	return result, err
}

// catchUp passes the edits since the last check to the memo, and reports whether it is still of use.
func (s *Session) catchUp(unsaved map[string]string) bool {
	if len(unsaved) != len(s.unsaved) {
		return false
	}
	for path, text := range unsaved {
		before, wasOpen := s.unsaved[path]
		if wasOpen && before == text {
			continue
		}
		disk, err := output.Resolve(path)
		if err != nil || !wasOpen || filepath.Base(path) == project.FileName {
			return false
		}
		s.memo.edit(disk, before, text)
	}
	return true
}
