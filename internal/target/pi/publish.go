package pi

import (
	"path/filepath"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/jsmodule"
)

// Install implements target.Target.
func (Target) Install(r target.Release) target.Installation {
	return target.Installation{
		Commands: r.FromFolders("pi install"),
		Note: "pi has no marketplace, and loads a folder in place. " +
			"From a git URL it installs only a package at the top of the repository. After npm publish, users can run: pi install npm:NAME",
	}
}

// UpdateAdvice implements target.Notifier.
func (Target) UpdateAdvice(string) string {
	return "Pull your clone, if you installed from one, or else run: pi update --extensions"
}

// StartReply implements target.Notifier.
func (Target) StartReply(notice string) *syntax.Value {
	return syntax.NewObject().SetString("systemMessage", notice)
}

// PluginCommands implements target.Installer.
func (Target) PluginCommands() target.PluginCommands {
	return target.PluginCommands{
		List:    []string{"list"},
		Parse:   parseInstalled,
		Add:     []string{"install"},
		Remove:  []string{"remove"},
		Refresh: target.ReadsLive,
		Env:     []string{"NO_COLOR=1"},
	}
}

// parseInstalled reads the list, which has each package's source on one line, and its folder on the next if it has one.
func parseInstalled(stdout, _ []byte) (present []target.Present, err error) {
	for _, record := range client.Records(string(stdout), func(line string) bool { return !strings.HasPrefix(line, "    ") }) {
		source, dir, _ := strings.Cut(record, "\n")
		if source == "Project packages:" {
			break
		}
		source, dir = strings.TrimSuffix(strings.TrimSpace(source), " (filtered)"), strings.TrimSpace(dir)
		if dir == "" {
			continue
		}
		// A folder is listed from pi's own, but remove takes it from the working folder.
		if strings.HasPrefix(source, ".") || filepath.Base(dir) == source {
			source = dir
		}
		name := jsmodule.PackageName(client.PluginName(dir, jsmodule.ManifestPath))
		present = append(present, target.Present{Name: name, ID: source, Source: source})
	}
	return present, nil
}
