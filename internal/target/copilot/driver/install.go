package driver

import (
	"context"
	"path/filepath"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/sandbox"
)

func layout() client.Layout {
	return client.Layout{
		Marketplaces: []string{"marketplace.json", ".plugin/marketplace.json", ".github/plugin/marketplace.json", ".claude-plugin/marketplace.json"},
		Plugins:      []string{".plugin/plugin.json", "plugin.json", ".github/plugin/plugin.json", ".claude-plugin/plugin.json"},
	}
}

// Install adds the source as a marketplace, and installs its plugins.
func (Driver) Install(ctx context.Context, s *client.Session, source client.Source) error {
	market, err := s.PublishMarketplace(ctx, source, layout())
	if err != nil {
		return err
	}
	return installByCommand(ctx, s, market)
}

// InstallQuickly has Copilot install everything in one run of the server that its SDK talks to.
func (Driver) InstallQuickly(ctx context.Context, s *client.Session, sources []client.Source) error {
	markets, err := s.PublishMarketplaces(ctx, sources, layout())
	if err != nil {
		return err
	}
	for _, left := range s.InstallThrough(ctx, installServer(s), markets) {
		if err := installByCommand(ctx, s, left); err != nil {
			return err
		}
	}
	return nil
}

func installByCommand(ctx context.Context, s *client.Session, market client.Marketplace) error {
	return s.InstallFrom(ctx, market, client.Installer{
		Add:     []string{"plugin", "marketplace", "add", "--"},
		Install: []string{"plugin", "install", "--"},
		Dir:     func(plugin string, _ sandbox.Result) string { return installedDir(s, market, plugin) },
	})
}

func installServer(s *client.Session) client.InstallServer {
	add := func(ctx context.Context, conn *jsonrpc2.Conn, market client.Marketplace) (client.InstallPlugin, error) {
		err := conn.Call(ctx, "plugins.marketplaces.add", map[string]string{"source": market.URL}, nil)
		return func(name string) (string, error) {
			err := conn.Call(ctx, "plugins.install", map[string]string{"source": name + "@" + market.Name}, nil)
			return installedDir(s, market, name), err
		}, err
	}
	return client.InstallServer{Args: []string{"--headless", "--stdio"}, Headers: true, Add: add}
}

func installedDir(s *client.Session, market client.Marketplace, plugin string) string {
	return filepath.Join(s.Box.Home, ".copilot", "installed-plugins", market.Name, plugin)
}
