package evidence

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

const sourceFile = "SOURCE.md"

// findSources reads each path that is a file, and each SOURCE.md below the
// others. One that cannot be read does not stop the rest.
func findSources(calendar Calendar, paths []string) ([]Source, error) {
	var files []string
	var errs []error
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			files = append(files, syntax.DisplayPath(root))
			continue
		}
		// Unlike filepath.WalkDir, this enters a root that is a link.
		errs = append(errs, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				errs = append(errs, fmt.Errorf("%s: %w", root, err))
			case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules"):
				return fs.SkipDir
			case entry.IsDir() && strings.Count(name, "/") >= syntax.MaxDepth:
				errs = append(errs, fmt.Errorf("%s: folders are nested deeper than the limit of %d levels", root, syntax.MaxDepth))
				return fs.SkipDir
			case !entry.IsDir() && entry.Name() == sourceFile:
				files = append(files, syntax.DisplayPath(filepath.Join(root, filepath.FromSlash(name))))
			}
			return nil
		}))
	}
	slices.Sort(files)
	sources := []Source{}
	for _, name := range slices.Compact(files) {
		if file, err := syntax.ReadFile(filepath.FromSlash(name)); err != nil {
			errs = append(errs, err)
		} else {
			sources = append(sources, datesIn(calendar, name, file.Text)...)
		}
	}
	return sources, errors.Join(errs...)
}

// datesIn finds the lines "Verified-at: DATE", with or without Markdown around their parts.
func datesIn(calendar Calendar, name, text string) []Source {
	const markup = " \t\r*_`"
	var sources []Source
	for i, line := range strings.Split(strings.TrimPrefix(text, diag.BOM), "\n") {
		key, value, found := strings.Cut(line, ":")
		if found && strings.EqualFold(strings.Trim(key, markup+"-+>"), "Verified-at") {
			date, _, _ := strings.Cut(strings.TrimLeft(value, markup), " ")
			date = strings.Trim(date, markup+".,;")
			sources = append(sources, Source{name, i + 1, date, calendar.judge(date)})
		}
	}
	if sources == nil {
		return []Source{{File: name, Line: 1, Freshness: Undated}}
	}
	return sources
}
