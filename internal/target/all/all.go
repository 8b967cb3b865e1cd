// Package all lists the targets.
package all

import (
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/agentplugins"
	"github.com/plugfest/plugfest/internal/target/antigravity"
	"github.com/plugfest/plugfest/internal/target/claude"
	"github.com/plugfest/plugfest/internal/target/codex"
	"github.com/plugfest/plugfest/internal/target/copilot"
	"github.com/plugfest/plugfest/internal/target/cursor"
	"github.com/plugfest/plugfest/internal/target/gemini"
	"github.com/plugfest/plugfest/internal/target/opencode"
	"github.com/plugfest/plugfest/internal/target/pi"
	"github.com/plugfest/plugfest/internal/target/qwen"
	"github.com/plugfest/plugfest/internal/target/write"
)

// Targets returns every target. Reports follow this order, and where a tree has
// several manifests, the first target that has one is the source.
func Targets() []target.Target {
	return []target.Target{
		claude.Target{}, codex.Target{}, copilot.Target{}, cursor.Target{}, gemini.Target{}, antigravity.Target{}, agentplugins.Target{},
		opencode.Target{}, pi.Target{}, qwen.Target{},
	}
}

// Named returns the target with that name, or nil.
func Named(name string) target.Target {
	for _, t := range Targets() {
		if t.Info().Name == name {
			return t
		}
	}
	return nil
}

// Names returns the targets' names.
func Names() []string { return target.Names(Targets()) }

// DrivableNames returns the names of the targets whose real client can be run.
func DrivableNames() []string {
	var names []string
	for _, t := range Targets() {
		if _, ok := t.(target.Drivable); ok {
			names = append(names, t.Info().Name)
		}
	}
	return names
}

// Clients returns the key tables and the words of every target, for a writer.
func Clients() []write.Client {
	var clients []write.Client
	for _, t := range Targets() {
		info := t.Info()
		client := write.Client{Name: info.Name, Title: info.Title, Tables: info.Keys, Text: info.Text}
		if runner, ok := t.(target.HookRunner); ok {
			client.Hooks = runner.HookProtocol
		}
		clients = append(clients, client)
	}
	return clients
}
