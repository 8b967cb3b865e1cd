package copilot

import (
	"encoding/json"

	"github.com/plugfest/plugfest/internal/target"
)

// PluginCommands implements target.Installer.
func (Target) PluginCommands() target.PluginCommands {
	return target.PluginCommands{
		List:    []string{"plugin", "list", "--json"},
		Parse:   parseInstalled,
		Add:     []string{"plugin", "install"},
		Remove:  []string{"plugin", "uninstall"},
		Refresh: target.ReadsLive,
		Marketplaces: &target.MarketplaceCommands{
			List:   []string{"plugin", "marketplace", "list", "--json"},
			Add:    []string{"plugin", "marketplace", "add"},
			Remove: []string{"plugin", "marketplace", "remove"},
		},
	}
}

func parseInstalled(stdout, _ []byte) ([]target.Present, error) {
	var listed []struct {
		Name, Marketplace string
		Enabled           bool
	}
	err := json.Unmarshal(stdout, &listed)
	var present []target.Present
	for _, p := range listed {
		plugin := target.Present{Name: p.Name, ID: p.Name, Disabled: !p.Enabled}
		if p.Marketplace != "" {
			plugin.ID += "@" + p.Marketplace
			plugin.Source = plugin.ID
		}
		present = append(present, plugin)
	}
	return present, err
}
