package driver

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/syntax"
)

// installRecord is the file in which an install notes where the extension came from.
const installRecord = ".gemini-extension-install.json"

var installer = client.ExtensionInstaller{
	Home: ".gemini/extensions", Manifests: []string{manifestName}, Flags: []string{"--consent", "--skip-settings"},
	Warning: "the actions it may perform.", IsSurelyAccepted: isSurelyAccepted,
}

// Install installs an extension, or each one in a folder, from a repository of its own.
func (Driver) Install(ctx context.Context, s *client.Session, source client.Source) error {
	return installer.Install(ctx, s, source)
}

// InstallQuickly clones the ordinary extensions to where an install would put them.
// Of the measured version it is known that an install adds nothing to a clone but its record and a check of the manifest.
func (Driver) InstallQuickly(ctx context.Context, s *client.Session, sources []client.Source) error {
	return installer.InstallQuickly(ctx, s, sources)
}

// isSurelyAccepted reports whether an extension is so ordinary that an install has no say in it.
func isSurelyAccepted(dir string) bool {
	if _, err := os.Lstat(filepath.Join(dir, installRecord)); err == nil {
		return false
	}
	manifest := client.ReadStrictJSON(filepath.Join(dir, manifestName))
	name := manifest.Get("name").Str()
	if name == "" || client.ToolName(name, "-") != name || strings.Contains(name, "_") || manifest.Get("version").Str() == "" {
		return false
	}
	return !slices.ContainsFunc(manifest.Members, func(m syntax.Member) bool { return !isOrdinary(m.Key, m.Value) })
}

// isOrdinary reports whether a key of the manifest is one that was measured, with the shape that Gemini expects.
func isOrdinary(key string, value *syntax.Value) bool {
	isListOf := func(kind syntax.Kind) bool {
		return value.Is(syntax.Array) && !slices.ContainsFunc(value.Items, func(item *syntax.Value) bool { return !item.Is(kind) })
	}
	switch key {
	case "name", "version", "description":
		return value.Is(syntax.String)
	case "contextFileName":
		return value.Is(syntax.String) || isListOf(syntax.String)
	case "excludeTools":
		return isListOf(syntax.String)
	case "mcpServers":
		return value.Is(syntax.Object) && !slices.ContainsFunc(value.Members, func(m syntax.Member) bool { return !m.Value.Is(syntax.Object) })
	}
	return false
}
