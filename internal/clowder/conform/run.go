package conform

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/plugfest/plugfest/host/clowder"
	"github.com/plugfest/plugfest/internal/clowder/adapter"
	"github.com/plugfest/plugfest/internal/clowder/fixture"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// builtIn stands for the file of our own suite in reports.
const builtIn = "built-in"

// A Runner runs fixtures against one subject.
type Runner struct {
	Subject adapter.Subject
	// Filter, unless empty, keeps the cases whose id contains it.
	Filter string
	// Capabilities is the table that the built-in suite expects and that manifests are held to. Nil is contract 0.1.0.
	Capabilities clowder.Table

	report Report
}

// Run runs the fixtures in files and folders, or with none the built-in suite.
// The error says what could not be run; the report holds all that could.
func (r *Runner) Run(ctx context.Context, paths []string) (Report, error) {
	r.report = Report{Version: reportVersion, Cases: []Result{}}
	var unread, broken error
	if len(paths) == 0 {
		suite, err := fixture.Suite(r.Capabilities)
		if err != nil {
			return r.report, err
		}
		unread, broken = r.runFile(ctx, diag.NewFile(builtIn, string(suite)), false)
	}
	for _, path := range paths {
		files, err := filesAt(path)
		unread = errors.Join(unread, err)
		for _, name := range files {
			file, err := syntax.ReadFile(name)
			if err == nil && broken == nil {
				err, broken = r.runFile(ctx, file, name != path)
			}
			unread = errors.Join(unread, err)
		}
	}
	err := errors.Join(unread, broken)
	if err == nil && len(r.report.Cases) == 0 {
		err = errors.New("there is no case to run")
	}
	return r.report, err
}

// filesAt returns a file, or the JSON files under a folder.
func filesAt(path string) (files []string, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, nil //nolint:nilerr // reading the file reports it
	}
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case strings.Count(name, "/") >= syntax.MaxDepth:
			return fmt.Errorf("%s: folders are nested deeper than the limit of %d levels", path, syntax.MaxDepth)
		case !entry.IsDir() && filepath.Ext(name) == ".json":
			files = append(files, filepath.Join(path, name))
		}
		return nil
	})
	return files, err
}

// runFile returns what is wrong with the file, and apart from that what broke
// the subject. A file that was only found in a folder need not be a fixture.
func (r *Runner) runFile(ctx context.Context, file *diag.File, found bool) (unread, broken error) {
	root, bad := syntax.ParseJSON(file)
	switch {
	case bad != nil:
		return bad, nil
	case isDocument(file.Path, root):
		result := judgeDocument(file.Path, root, r.Capabilities)
		if strings.Contains(result.ID, r.Filter) {
			r.report.add(file.Path, result)
		}
		return nil, nil
	case found && !root.Has("cases"):
		return nil, nil
	}
	cases, err := fixture.Parse(root)
	for _, c := range cases {
		if !strings.Contains(c.ID, r.Filter) {
			continue
		}
		result, broken := runCase(ctx, r.Subject, c)
		r.report.add(file.Path, result)
		if broken != nil {
			return nil, broken
		}
	}
	return err, nil
}
