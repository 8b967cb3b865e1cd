package driver

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/plugfest/plugfest/internal/client"
)

// manifests are those from which an install takes a name, best first. A package's plugin.json would win over all.
var manifests = []string{manifestName, "gemini-extension.json", ".claude-plugin/plugin.json", "plugin.json"}

// Install installs an extension, or each one in a folder, from a repository of its own.
func (Driver) Install(ctx context.Context, s *client.Session, source client.Source) error {
	staged, err := s.Stage(source, "")
	if err != nil {
		return err
	}
	for _, dir := range client.PluginsIn(staged, source, manifests...) {
		url, err := s.Publish(ctx, dir)
		if err != nil {
			return err
		}
		switch out, err := s.Exec(ctx, "extensions", "install", url, "--consent"); {
		case err != nil:
			return err
		case out.ExitCode != 0:
			s.Refused(client.PluginName(dir, manifests...), client.Explain(out))
		default:
			name := cmp.Or(client.Between(string(out.Stdout), `Extension "`, `" installed`), client.PluginName(dir, manifests...))
			s.Installed(name, filepath.Join(s.Box.Home, ".qwen", "extensions", filepath.Base(name)))
		}
	}
	return nil
}
