package driver

import (
	"context"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/sandbox"
)

const (
	marketplaceFile = ".claude-plugin/marketplace.json"
	manifestFile    = ".claude-plugin/plugin.json"
)

func layout() client.Layout {
	return client.Layout{Marketplaces: []string{marketplaceFile}, Plugins: []string{manifestFile}}
}

func commands() client.Installer {
	return client.Installer{
		Add:     []string{"plugin", "marketplace", "add", "--json", "--"},
		Install: []string{"plugin", "install", "--json", "--"},
		Reason: func(out sandbox.Result) string {
			for result := range client.Events[struct{ Message string }](string(out.Stdout)) {
				return result.Message
			}
			return client.Explain(out)
		},
	}
}

// Install adds the source as a marketplace, and installs its plugins.
func (Driver) Install(ctx context.Context, s *client.Session, source client.Source) error {
	market, err := s.PublishMarketplace(ctx, source, layout())
	if err != nil {
		return err
	}
	return s.InstallFrom(ctx, market, commands())
}

// InstallQuickly has Claude Code install many plugins in one run, as the dependencies of a bundle.
// Only of the measured version is it known where a dependency fares otherwise than a plugin that the user names.
func (Driver) InstallQuickly(ctx context.Context, s *client.Session, sources []client.Source) error {
	if !s.IsMeasured() {
		return s.InstallLiterally(ctx, sources)
	}
	for _, source := range sources {
		market, err := s.PublishMarketplace(ctx, source, layout())
		if err != nil {
			return err
		}
		if err := installInBundles(ctx, s, market); err != nil {
			return err
		}
	}
	return nil
}
