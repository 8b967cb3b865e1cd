package driver

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/syntax"
)

var installer = client.ExtensionInstaller{
	Home:             ".qwen/extensions",
	Manifests:        []string{manifestName, "gemini-extension.json", ".claude-plugin/plugin.json", "plugin.json"},
	Flags:            []string{"--consent"},
	IsSurelyAccepted: isSurelyAccepted,
}

// Install installs an extension, or each one in a folder, from a repository of its own.
func (Driver) Install(ctx context.Context, s *client.Session, source client.Source) error {
	return installer.Install(ctx, s, source)
}

// InstallQuickly clones the ordinary extensions to where an install would put them.
func (Driver) InstallQuickly(ctx context.Context, s *client.Session, sources []client.Source) error {
	return installer.InstallQuickly(ctx, s, sources)
}

func isSurelyAccepted(dir string) bool {
	manifest := client.ReadStrictJSON(filepath.Join(dir, manifestName))
	name := manifest.Get("name").Str()
	if name == "" || client.ToolName(name, "-") != name || !isCopiedAsItIs(dir) {
		return false
	}
	return !slices.ContainsFunc(manifest.Members, func(m syntax.Member) bool { return !isOrdinary(m.Key, m.Value) })
}

// isOrdinary reports whether a key of the manifest is one that a build writes, with the shape that Qwen Code expects.
func isOrdinary(key string, value *syntax.Value) bool {
	switch key {
	case "name", "displayName", "version", "description":
		return value.Is(syntax.String)
	case "mcpServers":
		return value.Is(syntax.Object) && !slices.ContainsFunc(value.Members, func(m syntax.Member) bool { return !m.Value.Is(syntax.Object) })
	}
	return false
}

// isCopiedAsItIs rules out links, which an install turns into files, and the files that give it other work.
func isCopiedAsItIs(dir string) bool {
	isPlain := true
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.Type() == fs.ModeSymlink || name == "plugin.json" || name == ".qwen-extension-install.json" {
			isPlain = false
		}
		return nil
	})
	return err == nil && isPlain
}
