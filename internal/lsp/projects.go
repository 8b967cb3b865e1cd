package lsp

import (
	"context"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/validate"
)

// A workspaceProject is a folder that is checked as `plugfest validate` would check it.
type workspaceProject struct {
	session validate.Session
	stale   bool // it needs a check
	retired bool // it has left the workspace, and its diagnostics are to be cleared

	findings map[string][]*diag.Finding // by the path of the file that shows them
	// shownOn caches, by the path in a finding, the absolute path of the file that shows it.
	shownOn map[string]string
}

// startProject makes sure that a file's project, if it has one, is checked from now on.
func (s *server) startProject(path string) {
	root := s.rootOf(path)
	if p := s.projects[root]; root != "" && (p == nil || p.retired) {
		s.projects[root] = &workspaceProject{session: validate.Session{Path: root}, stale: true, shownOn: map[string]string{}}
	}
}

// rootOf returns the folder of a file's plugfest.yaml, or else its workspace folder, or else its plugin. It is "" if there is none.
func (s *server) rootOf(path string) string {
	for dir := filepath.Dir(path); ; dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, project.FileName)) {
			return dir
		}
		if exists(filepath.Join(dir, ".git")) || dir == filepath.Dir(dir) {
			break
		}
	}
	innermost := ""
	for _, dir := range s.folders {
		if isWithin(dir, path) && len(dir) > len(innermost) {
			innermost = dir
		}
	}
	if innermost != "" {
		return innermost
	}
	return discover.HomeOf(path)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// projectOf returns the innermost project that holds a path, or nil.
func (s *server) projectOf(path string) *workspaceProject {
	var innermost *workspaceProject
	for root, p := range s.projects {
		if isWithin(root, path) && (innermost == nil || len(root) > len(innermost.session.Path)) {
			innermost = p
		}
	}
	return innermost
}

// reread notes that a path may have changed on disk.
func (s *server) reread(path string) {
	for root, p := range s.projects {
		if isWithin(root, path) {
			p.session.Reset()
			clear(p.shownOn)
			p.stale = true
		}
	}
}

// check brings the stale projects up to date, and sends what has changed.
func (s *server) check(ctx context.Context) {
	changed := false
	for root, p := range s.projects {
		if p.retired {
			delete(s.projects, root)
		} else if p.stale {
			s.checkProject(ctx, p)
		}
		changed = changed || p.stale
		p.stale = false
	}
	if changed {
		s.publish(ctx)
	}
}

func (s *server) checkProject(ctx context.Context, p *workspaceProject) {
	p.findings = map[string][]*diag.Finding{}
	defer func() {
		if cause := recover(); cause != nil {
			s.log.Printf("check %s: %v\n%s", p.session.Path, cause, debug.Stack())
			p.session.Reset()
		}
	}()
	unsaved := map[string]string{}
	for path, doc := range s.documents {
		if isWithin(p.session.Path, path) {
			unsaved[path] = doc.text
		}
	}
	result, err := p.session.Check(ctx, unsaved)
	if err != nil {
		s.log.Print(err)
		return
	}
	if result.Baseline != "" {
		if _, err := result.ApplyBaseline(result.Baseline); err != nil {
			s.log.Print(err)
		}
	}
	// That a folder holds no plugin is no fault in an editor.
	noPlugin := len(result.Checked.Targets) == 0
	findings := slices.DeleteFunc(result.Findings, func(f *diag.Finding) bool {
		return f.Severity == diag.Note || f.Rule == rule.NothingToCheck || noPlugin && f.Rule == rule.GitCheckout
	})
	for _, f := range findings {
		if path := s.fileOf(p, f.Span); path != "" {
			p.findings[path] = append(p.findings[path], f)
		}
	}
}

// fileOf returns the path of the file that shows a span, which may be about a folder. It is "" if there is none.
func (s *server) fileOf(p *workspaceProject, span diag.Span) string {
	path, known := p.shownOn[span.Path()]
	if known {
		return path
	}
	path = span.AbsPath()
	if s.documents[path] == nil && span.End == 0 {
		path = ""
		if file := discover.FileFor(span.Path()); file != "" {
			path = diag.At(file).AbsPath()
		}
	}
	p.shownOn[span.Path()] = path
	return path
}
