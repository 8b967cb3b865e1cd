package gemini

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/plugfest/plugfest/internal/target"
)

// PluginCommands implements target.Installer. The extension is copied, not
// linked, because the shell commands in a command find its files only in the copy.
func (Target) PluginCommands() target.PluginCommands {
	return target.PluginCommands{
		List:    []string{"extensions", "list", "--output-format", "json"},
		Parse:   parseInstalled,
		Add:     []string{"extensions", "install", "--consent", "--skip-settings"},
		Remove:  []string{"extensions", "uninstall"},
		Refresh: target.RemoveAndAdd, // update does nothing while the version is the same
		// Gemini asks whether a local folder is trusted, and --consent does not answer that. This does, for one command.
		Env: []string{"GEMINI_CLI_TRUST_WORKSPACE=true"},
	}
}

// parseInstalled reads the list, which Gemini prints on standard error, among any warnings.
func parseInstalled(stdout, stderr []byte) ([]target.Present, error) {
	output := slices.Concat(stdout, stderr)
	for line := range bytes.Lines(output) {
		text := string(bytes.TrimRight(line, "\r\n"))
		if text == "[" || text == "[]" {
			break
		}
		output = output[len(line):]
	}
	var listed []struct {
		Name            string
		InstallMetadata struct{ Source string }
	}
	err := json.NewDecoder(bytes.NewReader(output)).Decode(&listed)
	var present []target.Present
	for _, extension := range listed {
		present = append(present, target.Present{Name: extension.Name, ID: extension.Name, Source: extension.InstallMetadata.Source})
	}
	return present, err
}
