// Package updatecheck writes the script that tells a plugin's users of a newer release.
package updatecheck

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/plugfest/plugfest/internal/syntax"
)

// ScriptPath is where the script lies in a plugin.
const ScriptPath = "scripts/plugfest-update-check.sh"

//go:embed check.sh
var body string

// Check is one plugin's update check in one client.
type Check struct {
	Plugin, Version string
	Repository      string // a git URL
	// Advice says how to update. It may be empty.
	Advice string
	// Reply wraps a notice as the client wants it from a start hook.
	Reply func(notice string) *syntax.Value
}

// Script returns the POSIX shell script. It fails if the version cannot be compared.
func (c Check) Script() (string, error) {
	version := "v" + strings.TrimPrefix(c.Version, "v")
	if semver.Canonical(version)+semver.Build(version) != version {
		return "", fmt.Errorf("the update check needs a version like 1.2.3, and %s has %q", c.Plugin, c.Version)
	}
	prerelease := semver.Prerelease(version)
	key := fmt.Sprintf("%.12x", sha256.Sum256([]byte(c.Repository)))
	// The key marks the latest version's place, as no name can hold its own repository's hash by chance.
	notice := strings.TrimSpace(fmt.Sprintf("%s %s is available; you have %s. %s", c.Plugin, key, c.Version, c.Advice))
	var reply strings.Builder
	for line := range strings.Lines(c.Reply(notice).JSON()) {
		reply.WriteString(strings.TrimSpace(line))
	}
	start, end, _ := strings.Cut(reply.String(), key)
	lines := []string{"#!/bin/sh", "# Written by plugfest build."}
	for _, v := range [][2]string{
		{"repository", c.Repository},
		{"key", key},
		{"release", strings.TrimSuffix(semver.Canonical(version)[1:], prerelease)},
		{"prerelease", prerelease},
		{"reply_start", start},
		{"reply_end", end},
	} {
		lines = append(lines, v[0]+"="+syntax.QuoteShell(v[1]))
	}
	return strings.Join(append(lines, "", body), "\n"), nil
}
