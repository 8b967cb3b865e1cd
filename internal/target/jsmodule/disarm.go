package jsmodule

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// maxDisarmed is the size of the largest JSON file that is kept.
const maxDisarmed = 16 << 20

// Disarm takes the code out of a copy of a package, or of a folder of them. A package that had
// modules gets this release's own in their place, which then registers only text.
func (m *Module) Disarm(root *os.Root) error {
	var packages []string
	err := fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch base := strings.ToLower(path.Base(name)); {
		case err != nil:
			return err
		case base == "node_modules" || isCode(base) && !entry.IsDir():
			if err := root.RemoveAll(name); err != nil || !entry.IsDir() {
				return err
			}
			return fs.SkipDir
		case base == ManifestPath:
			packages = append(packages, name)
		}
		return nil
	})
	for _, manifest := range packages {
		err = errors.Join(err, m.disarmPackage(root, manifest))
	}
	return err
}

// isCode reports whether a runtime or a package manager may load a file of that name by itself.
func isCode(name string) bool {
	endings := []string{".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".mtsx", ".ctsx", ".node", ".wasm", ".gyp"}
	return slices.Contains(endings, path.Ext(name)) || name == ".npmrc" || name == "bunfig.toml"
}

func (m *Module) disarmPackage(root *os.Root, manifestPath string) error {
	manifest := readObject(root, manifestPath)
	if manifest == nil {
		// A lenient client might still find a module in it.
		return replaceFile(root, manifestPath, "not JSON\n")
	}
	// A client may refuse a manifest for its byte order mark, so that stays.
	lead := ""
	if syntax.BOMError(manifest.Span.File) != nil {
		lead = "\uFEFF"
	}
	manifest = manifest.Clone().Delete("scripts", "bin", "workspaces", "dependencies", "devDependencies", "optionalDependencies")
	hadModules := false
	for _, key := range m.EntryKeys {
		var had bool
		manifest, had = without(manifest, key)
		hadModules = hadModules || had
	}
	// By these a client finds a module in a folder that names none.
	manifest.Delete("main", "module", "exports", "imports")
	if hadModules {
		if err := m.putPristine(root, path.Dir(manifestPath)); err != nil {
			return err
		}
		m.Point(manifest, "./"+m.Entry())
	}
	return replaceFile(root, manifestPath, lead+manifest.JSON())
}

// putPristine gives a package our module, with the package's own data less all that starts code.
func (m *Module) putPristine(root *os.Root, dir string) error {
	dataPath := path.Join(dir, m.DataPath())
	data := syntax.NewObject().Set("format", syntax.NewNumber(format))
	if given := readObject(root, dataPath); given != nil {
		data = given.Clone().Delete(hooksKey, serversKey)
	}
	// The folder is made anew, since it could be a link into another package.
	err := errors.Join(root.RemoveAll(path.Join(dir, folder)), replaceFile(root, dataPath, data.JSON()))
	for rel, text := range m.code() {
		err = errors.Join(err, replaceFile(root, path.Join(dir, rel), text))
	}
	return err
}

// readObject returns the JSON object in a file, or nil.
func readObject(root *os.Root, name string) *syntax.Value {
	if info, err := root.Stat(name); err != nil || info.Size() > maxDisarmed {
		return nil
	}
	text, _ := root.ReadFile(name) // no text is no object
	if value, _ := syntax.ParseJSON(diag.NewFile(name, string(text))); value.Is(syntax.Object) {
		return value
	}
	return nil
}

// replaceFile writes a new file, and never through a link.
func replaceFile(root *os.Root, name, text string) error {
	if err := errors.Join(root.RemoveAll(name), root.MkdirAll(path.Dir(name), 0o750)); err != nil {
		return err
	}
	return root.WriteFile(name, []byte(text), 0o600)
}
