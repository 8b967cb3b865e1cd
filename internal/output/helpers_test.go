package output

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// plan takes "path=content" pairs; a path that ends in .sh is executable.
func plan(target, root string, files ...string) Plan {
	p := Plan{Target: target, Root: root}
	for _, file := range files {
		path, content, _ := strings.Cut(file, "=")
		p.Files = append(p.Files, File{Path: path, Data: []byte(content), Executable: strings.HasSuffix(path, ".sh")})
	}
	return p
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func apply(t testing.TB, opts Options, plans ...Plan) *Result {
	t.Helper()
	result, err := Apply(t.Context(), plans, opts)
	check(t, err)
	return result
}

func put(t testing.TB, root, path, content string) {
	t.Helper()
	file := filepath.Join(root, path)
	check(t, os.MkdirAll(filepath.Dir(file), 0o755))
	check(t, os.WriteFile(file, []byte(content), 0o644))
}

// snapshot maps each path to its content, with "/" for a folder and "*" after an executable's.
func snapshot(t testing.TB, root string) map[string]string {
	t.Helper()
	files := map[string]string{}
	check(t, filepath.Walk(root, func(file string, info fs.FileInfo, err error) error {
		if err != nil || file == root {
			return err
		}
		path := filepath.ToSlash(file[len(root)+1:])
		switch {
		case info.IsDir():
			files[path] = "/"
		case info.Mode().IsRegular():
			data, err := os.ReadFile(file)
			files[path] = string(data)
			if info.Mode()&0o100 != 0 {
				files[path] += "*"
			}
			return err
		default:
			files[path] = "link"
		}
		return nil
	}))
	return files
}

func wantFiles(t *testing.T, root string, want ...string) {
	t.Helper()
	var got []string
	for path, content := range snapshot(t, root) {
		if content != "/" && !strings.Contains(path, RecordDir) {
			got = append(got, path+"="+content)
		}
	}
	slices.Sort(got)
	if !slices.Equal(got, want) {
		t.Errorf("files are %q, want %q", got, want)
	}
}

func wantSame(t *testing.T, got, want map[string]string) {
	t.Helper()
	if !maps.Equal(got, want) {
		t.Fatalf("output is\n%q\nwant\n%q", got, want)
	}
}

func wantProblems(t *testing.T, result *Result, refused bool, kinds ...ProblemKind) {
	t.Helper()
	hasKind := func(p Problem, kind ProblemKind) bool { return p.Kind == kind }
	if result.Refused != refused || !slices.EqualFunc(result.Problems, kinds, hasKind) {
		t.Fatalf("refused = %v with %+v, want %v with kinds %v", result.Refused, result.Problems, refused, kinds)
	}
}
