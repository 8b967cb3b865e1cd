package driver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/sandbox"
)

const (
	appServer = "app-server"
	// serverCost is how many commands take as long as starting the app server.
	serverCost = 3
)

func layout() client.Layout {
	return client.Layout{
		Marketplaces: []string{".agents/plugins/marketplace.json", ".claude-plugin/marketplace.json", ".cursor-plugin/marketplace.json"},
		Plugins:      []string{"plugin.json", ".codex-plugin/plugin.json", ".claude-plugin/plugin.json", ".cursor-plugin/plugin.json"},
	}
}

func commands(s *client.Session) client.Installer {
	return client.Installer{
		Add:     []string{"plugin", "marketplace", "add", "--"},
		Install: []string{"plugin", "add", "--json", "--"},
		Dir: func(_ string, out sandbox.Result) string {
			var result struct{ InstalledPath string }
			_ = json.Unmarshal(out.Stdout, &result) // without a path, nothing is credited to the plugin
			return cmp.Or(result.InstalledPath, s.Box.Temp)
		},
	}
}

// Install adds the source as a marketplace, and installs its plugins.
func (Driver) Install(ctx context.Context, s *client.Session, source client.Source) error {
	market, err := s.PublishMarketplace(ctx, source, layout())
	if err != nil {
		return err
	}
	return s.InstallFrom(ctx, market, commands(s))
}

// InstallQuickly has Codex install everything in one run of its app server.
func (Driver) InstallQuickly(ctx context.Context, s *client.Session, sources []client.Source) error {
	markets, err := s.PublishMarketplaces(ctx, sources, layout())
	if err != nil {
		return err
	}
	if suitsServer(s, markets) {
		markets = s.InstallThrough(ctx, installServer(s), markets)
	}
	for _, market := range markets {
		if err := s.InstallFrom(ctx, market, commands(s)); err != nil {
			return err
		}
	}
	return nil
}

func suitsServer(s *client.Session, markets []client.Marketplace) bool {
	if s.Options.RunCode && s.Options.NoIsolation {
		return false // an install through the server may go on to sign in to a plugin's remote MCP servers
	}
	commandsSaved := len(markets)
	for _, market := range markets {
		commandsSaved += len(market.Plugins)
	}
	return commandsSaved > serverCost
}

func installServer(s *client.Session) client.InstallServer {
	add := func(ctx context.Context, conn *jsonrpc2.Conn, market client.Marketplace) (client.InstallPlugin, error) {
		var added struct{ InstalledRoot string }
		err := conn.Call(ctx, "marketplace/add", map[string]string{"source": market.URL}, &added)
		listing := filepath.Join(added.InstalledRoot, filepath.FromSlash(market.Manifest))
		return func(name string) (string, error) {
			if err := conn.Call(ctx, "plugin/install", map[string]string{"marketplacePath": listing, "pluginName": name}, nil); err != nil {
				return "", err
			}
			return onlyVersion(filepath.Join(s.Box.Home, ".codex", "plugins", "cache", market.Name, name))
		}, err
	}
	return client.InstallServer{Args: []string{appServer}, Greet: greet, Add: add}
}

// greet opens a conversation with the app server, which takes no call before that.
func greet(ctx context.Context, conn *jsonrpc2.Conn) error {
	if err := conn.Call(ctx, "initialize", json.RawMessage(`{"clientInfo": {"name": "plugfest", "version": "1"}}`), nil); err != nil {
		return err
	}
	return conn.Notify(ctx, "initialized", nil)
}

// onlyVersion finds an installed copy, since the server does not say where it put one.
func onlyVersion(cache string) (string, error) {
	versions, _ := os.ReadDir(cache)
	if len(versions) != 1 {
		return "", errors.New("the installed copy is not where it was expected")
	}
	return filepath.Join(cache, versions[0].Name()), nil
}
