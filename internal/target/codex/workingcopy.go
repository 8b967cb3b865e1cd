package codex

import (
	"encoding/json"

	"github.com/plugfest/plugfest/internal/target"
)

// PluginCommands implements target.Installer.
func (Target) PluginCommands() target.PluginCommands {
	return target.PluginCommands{
		List:    []string{"plugin", "list", "--json"},
		Parse:   parseInstalled,
		Add:     []string{"plugin", "add"},
		Remove:  []string{"plugin", "remove"},
		Refresh: target.AddAgain,
		Marketplaces: &target.MarketplaceCommands{
			List:   []string{"plugin", "marketplace", "list", "--json"},
			Add:    []string{"plugin", "marketplace", "add"},
			Remove: []string{"plugin", "marketplace", "remove"},
		},
		Note: "Codex skips a plugin's hooks until you have trusted them.",
	}
}

func parseInstalled(stdout, _ []byte) ([]target.Present, error) {
	var listed struct {
		Installed []struct {
			PluginID, Name string
			Enabled        bool
		}
	}
	err := json.Unmarshal(stdout, &listed)
	var present []target.Present
	for _, p := range listed.Installed {
		present = append(present, target.Present{Name: p.Name, ID: p.PluginID, Source: p.PluginID, Disabled: !p.Enabled})
	}
	return present, err
}
