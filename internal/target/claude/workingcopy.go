package claude

import (
	"encoding/json"
	"strings"

	"github.com/plugfest/plugfest/internal/target"
)

// PluginCommands implements target.Installer.
func (Target) PluginCommands() target.PluginCommands {
	return target.PluginCommands{
		List:     []string{"plugin", "list", "--json"},
		Parse:    parseInstalled,
		Add:      []string{"plugin", "install"},
		Remove:   []string{"plugin", "uninstall"},
		KeepData: []string{"--keep-data"},
		Refresh:  target.ReadsLive,
		Marketplaces: &target.MarketplaceCommands{
			List:   []string{"plugin", "marketplace", "list", "--json"},
			Add:    []string{"plugin", "marketplace", "add"},
			Remove: []string{"plugin", "marketplace", "remove"},
		},
	}
}

func parseInstalled(stdout, _ []byte) ([]target.Present, error) {
	var listed []struct {
		ID      string
		Enabled bool
	}
	err := json.Unmarshal(stdout, &listed)
	var present []target.Present
	for _, p := range listed {
		name, _, _ := strings.Cut(p.ID, "@")
		present = append(present, target.Present{Name: name, ID: p.ID, Source: p.ID, Disabled: !p.Enabled})
	}
	return present, err
}
