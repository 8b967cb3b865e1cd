//go:build unix

package packaging

import (
	"archive/zip"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/dev/testenv"
)

func TestExtensionTypeChecksAndPacks(t *testing.T) {
	t.Parallel()
	tools := testenv.Installed(t, "PLUGFEST_TEST_VSCODE_TOOLS")
	sh := shell{t: t, dir: t.TempDir()}
	sh.exits(0, "ln", "-s", filepath.Join(tools, "node_modules"), ".")
	for _, name := range []string{"package.json", "extension.mjs", "README.md"} {
		sh.exits(0, "cp", filepath.Join(testenv.ModuleRoot(t), "packaging", "vscode", name), ".")
	}
	sh.exits(0, "npm", "run", "check")
	sh.exits(0, "npm", "run", "package")

	archive, err := zip.OpenReader(filepath.Join(sh.dir, "plugfest.vsix"))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	script, err := fs.ReadFile(archive, "extension/out/extension.js")
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(script), "textDocument/publishDiagnostics") {
		t.Error("the language client is not bundled, and the archive has no node_modules")
	}
}
