//go:build unix

package main

import (
	"os"
	"path/filepath"
	"testing"
)

// This OpenCode adds a plugin to the user's settings, as the real one does.
const installingOpenCode = `#!/bin/sh
printf '{"plugin": ["other","%s"]}' "$3" > "$HOME/.config/opencode/opencode.json"
`

func TestUninstallKeepsTheLinkAndTheModeOfTheUsersSettings(t *testing.T) {
	m := newMachine(t, map[string]string{"opencode": installingOpenCode})
	link, file := filepath.Join(m.dir, "home/.config/opencode/opencode.json"), filepath.Join(m.dir, "dotfiles/opencode.json")
	m.write("dotfiles/opencode.json", "{}")
	must(t, os.Chmod(file, 0o640))
	must(t, os.MkdirAll(filepath.Dir(link), 0o755))
	must(t, os.Symlink(file, link))

	m.expect("install", 0, "opencode: demo is installed")
	m.expect("uninstall", 0, "taken out of its settings")
	if _, err := os.Readlink(link); err != nil {
		t.Errorf("the link is gone: %v", err)
	}
	info, err := os.Stat(link)
	must(t, err)
	if text := readFile(t, file); text != `{"plugin": ["other"]}` || info.Mode() != 0o640 {
		t.Errorf("the settings have the mode %v and hold %s", info.Mode(), text)
	}
}

func TestUninstallFindsAClientThatMovedButNotOneThatIsMisnamed(t *testing.T) {
	m := newMachine(t, map[string]string{"codex": emptyCodex, "old-codex": emptyCodex})
	m.expect("install --client codex=../bin/old-codex", 0, "codex: demo is installed")
	must(t, os.Remove(filepath.Join(m.dir, "bin/old-codex")))
	m.expect("uninstall --client codex=misnamed", 3, "cannot run")
	m.expect("uninstall", 0, "codex: the working copy is uninstalled")
}
