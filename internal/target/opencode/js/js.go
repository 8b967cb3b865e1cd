// Package js holds the JavaScript that runs inside OpenCode: the module of a built package, and the driver's observer.
package js

import (
	_ "embed"
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/jsmodule"
)

// ServerExport is the key of a package's exports that OpenCode prefers to main.
const ServerExport = "./server"

var (
	//go:embed opencode.mjs
	entry string
	//go:embed opencode-config.mjs
	config string
	//go:embed opencode-permission.mjs
	permission string
	//go:embed opencode-session.mjs
	session string
	//go:embed opencode-tools.mjs
	tools string

	// Observer is a module that saves what OpenCode has loaded. It is in no package.
	//go:embed observer.mjs
	Observer string
)

// Module is the module of a built package.
var Module = jsmodule.Module{
	Client: "opencode",
	Source: entry,
	Imports: []jsmodule.Import{
		{Name: "opencode-config.mjs", Source: config},
		{Name: "opencode-permission.mjs", Source: permission},
		{Name: "opencode-session.mjs", Source: session},
		{Name: "opencode-tools.mjs", Source: tools},
	},
	EntryKeys: []string{"main", "exports"},
	Point:     point,
}

// point names the module under main. If the package has a main module or exports of its own, which
// its scripts may rely on, they stay, and the module gets the export that OpenCode prefers.
func point(manifest *syntax.Value, entry string) {
	main, exports := manifest.Get("main").Str(), manifest.Get("exports")
	if exports == nil && (main == "" || path.Clean(main) == path.Clean(entry)) {
		manifest.SetString("main", entry)
		return
	}
	hasSubpaths := slices.ContainsFunc(exports.Fields(), func(m syntax.Member) bool { return strings.HasPrefix(m.Key, ".") })
	if !hasSubpaths {
		exports = syntax.NewObject().Set(".", exports)
	}
	manifest.Set("exports", exports.Clone().SetString(ServerExport, entry))
}

// IsInFrontmatter reports whether a Markdown file says that its frontmatter is JavaScript, which OpenCode's parser then runs.
func IsInFrontmatter(text string) bool {
	firstLine, _, _ := strings.Cut(strings.TrimPrefix(text, "\uFEFF"), "\n")
	language, opens := strings.CutPrefix(firstLine, "---")
	language = strings.ToLower(strings.TrimSpace(language))
	return opens && (strings.Contains(language, "js") && language != "json" || strings.Contains(language, "javascript"))
}
