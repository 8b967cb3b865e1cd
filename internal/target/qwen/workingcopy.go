package qwen

import (
	"bytes"
	"errors"
	"path/filepath"
	"strings"

	"github.com/plugfest/plugfest/internal/target"
)

// PluginCommands implements target.Installer. The extension is copied, not
// linked, because the shell commands in a command find its files only in the copy.
func (Target) PluginCommands() target.PluginCommands {
	return target.PluginCommands{
		List:    []string{"extensions", "list"},
		Parse:   parseInstalled,
		Add:     []string{"extensions", "install", "--consent"},
		Remove:  []string{"extensions", "uninstall"},
		Refresh: target.RemoveAndAdd, // update does nothing while the version is the same
		// The list has no form for programs, and its words are translated.
		Env: []string{"QWEN_CODE_LANG=en"},
	}
}

// parseInstalled reads the list. An entry's heading may have a display name, so the name is taken from its folder.
func parseInstalled(stdout, _ []byte) ([]target.Present, error) {
	var present []target.Present
	for line := range strings.Lines(string(stdout)) {
		key, value, _ := strings.Cut(strings.TrimRight(line, "\r\n"), ": ")
		last := len(present) - 1
		switch {
		case key == " Path":
			present = append(present, target.Present{Name: filepath.Base(value), ID: filepath.Base(value)})
		case last < 0:
		case key == " Source":
			present[last].Source = value[:max(strings.LastIndex(value, " (Type: "), 0)]
		case key == " Enabled (User)":
			present[last].Disabled = value == "false"
		}
	}
	if present == nil && !bytes.Contains(stdout, []byte("No extensions installed.")) {
		return nil, errors.New("it is no list of extensions")
	}
	return present, nil
}
