package simulate

import (
	"path/filepath"
	"slices"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/hook/protocol"
)

// envFile is where a start hook may leave variables for the model's shell.
func (s *Stage) envFile() string { return filepath.Join(s.box.Home, "session-env.sh") }

// environment returns the variables that the client sets for an event's hooks.
func (s *Stage) environment(event *protocol.Event) []string {
	settings := map[protocol.Setting]string{
		protocol.PluginRoot: s.root, protocol.PluginData: s.data, protocol.Project: s.box.Work, protocol.SessionID: sessionID,
	}
	if event.Neutral == plugin.SessionStart {
		settings[protocol.EnvFile] = s.envFile()
	}
	var env []string
	for _, v := range s.protocol.Variables {
		if value := settings[v.Holds] + v.Value; value != "" && !v.Placeholder {
			env = append(env, v.Name+"="+value)
		}
	}
	return env
}

// fillPlaceholders replaces in a command line what the client does, and leaves the rest to the shell.
func (s *Stage) fillPlaceholders(command string) string {
	return plugin.Expand(command, func(v plugin.Variable) (string, bool) {
		isPlaceholder := slices.ContainsFunc(s.protocol.Variables, func(own protocol.Variable) bool {
			return own.Placeholder && own.Name == v.Name
		})
		if !v.Braced || !isPlaceholder && v.Meaning != plugin.Separator && v.Meaning != plugin.UserOption {
			return "", false
		}
		return s.valueOf(v), true
	})
}

// expand replaces every variable of a text that no shell reads. The target's reader has dropped what its client would not expand.
func (s *Stage) expand(text string) string {
	return plugin.Expand(text, func(v plugin.Variable) (string, bool) { return s.valueOf(v), v.Braced })
}

func (s *Stage) valueOf(v plugin.Variable) string {
	switch v.Meaning {
	case plugin.Root:
		return s.root
	case plugin.Data:
		return s.data
	case plugin.Project:
		return s.box.Work
	case plugin.Separator:
		return string(filepath.Separator)
	case plugin.UserOption:
		if option := s.subject.Plugin.Option(v.Name); option != nil {
			return option.Default.Scalar()
		}
	}
	if v.Name == "HOME" {
		return s.box.Home
	}
	return v.Default
}
