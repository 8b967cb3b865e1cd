// Package js holds the JavaScript that runs inside OpenCode: the module of a built package, and the driver's observer.
package js

import (
	_ "embed"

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

// point names the module under main, unless the package has exports, which then decide.
func point(manifest *syntax.Value, entry string) {
	if exports := manifest.Get("exports"); exports.Has(".") || exports.Has(ServerExport) {
		manifest.Set("exports", exports.Clone().SetString(ServerExport, entry))
		return
	}
	manifest.SetString("main", entry)
}
