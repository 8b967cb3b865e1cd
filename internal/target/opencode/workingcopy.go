package opencode

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/jsmodule"
)

// PluginCommands implements target.Installer.
func (Target) PluginCommands() target.PluginCommands {
	return target.PluginCommands{Add: []string{"plugin", "--global"}, Settings: userSettings{}, Refresh: target.ReadsLive}
}

// userSettings are the user's global settings, which may have comments. OpenCode has no command that lists or removes a plugin.
type userSettings struct{}

// List implements target.PluginSettings.
func (userSettings) List() ([]target.Present, error) {
	files, err := readSettings()
	var present []target.Present
	for _, file := range files {
		for _, item := range file.plugins.Elements {
			if spec := specIn(item); spec != "" {
				present = append(present, target.Present{Name: nameOf(spec, filepath.Dir(file.path)), ID: spec, Source: spec})
			}
		}
	}
	return present, err
}

// Without implements target.PluginSettings.
func (userSettings) Without(id string) (map[string][]byte, error) {
	files, err := readSettings()
	edited := map[string][]byte{}
	for _, file := range files {
		if i := slices.IndexFunc(file.plugins.Elements, func(item hujson.Value) bool { return specIn(item) == id }); i >= 0 {
			removeItem(file.plugins, i)
			edited[file.path] = slices.Concat(file.byteOrderMark, file.root.Pack())
		}
	}
	return edited, err
}

// removeItem takes an item out of a list, and keeps the comments around it.
func removeItem(list *hujson.Array, i int) {
	around := slices.Concat(list.Elements[i].BeforeExtra, list.Elements[i].AfterExtra)
	list.Elements = slices.Delete(list.Elements, i, i+1)
	following := &list.AfterExtra
	if i < len(list.Elements) {
		following = &list.Elements[i].BeforeExtra
	}
	comments := bytes.TrimRight(around, " \t\r\n")
	if len(comments) == 0 {
		return
	}
	if !bytes.HasPrefix(bytes.TrimPrefix(*following, []byte("\r")), []byte("\n")) {
		comments = around // whose line break may end a comment
	}
	*following = slices.Concat(comments, *following)
}

// A settingsFile is one that has a list of plugins.
type settingsFile struct {
	path          string
	byteOrderMark []byte
	root          hujson.Value
	plugins       *hujson.Array // inside root
}

func readSettings() ([]settingsFile, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, err
	}
	folder := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "opencode")
	var files []settingsFile
	for _, name := range [...]string{"config.json", "opencode.json", "opencode.jsonc"} {
		file, err := readSettingsFile(filepath.Join(folder, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if file.plugins != nil {
			files = append(files, file)
		}
	}
	return files, nil
}

func readSettingsFile(path string) (settingsFile, error) {
	saved, err := os.ReadFile(path)
	text := bytes.TrimPrefix(saved, []byte("\uFEFF"))
	file := settingsFile{path: path, byteOrderMark: saved[:len(saved)-len(text)]}
	if err != nil || len(bytes.TrimSpace(text)) == 0 {
		return file, err
	}
	if file.root, err = hujson.Parse(text); err != nil {
		return file, fmt.Errorf("%s: %w", path, err)
	}
	if found := file.root.Find("/plugin"); found != nil {
		file.plugins, _ = found.Value.(*hujson.Array)
	}
	return file, nil
}

// specIn returns what an item of the list names, which stands alone or before its options.
func specIn(item hujson.Value) string {
	if pair, ok := item.Value.(*hujson.Array); ok && len(pair.Elements) > 0 {
		item = pair.Elements[0]
	}
	if text, ok := item.Value.(hujson.Literal); ok && text.Kind() == '"' {
		return text.String()
	}
	return ""
}

// nameOf returns the name of the plugin at a path, at a git address or on npm.
func nameOf(spec, settingsFolder string) string {
	if address, err := url.Parse(spec); err == nil && address.Scheme == "file" {
		spec = address.Path
	}
	if strings.HasPrefix(spec, ".") {
		spec = filepath.Join(settingsFolder, spec)
	}
	if filepath.IsAbs(spec) {
		return jsmodule.PackageName(client.PluginName(spec, module.DataPath(), jsmodule.ManifestPath))
	}
	if strings.HasPrefix(spec, "git+") {
		address, _, _ := strings.Cut(spec, "#")
		return strings.TrimSuffix(address[strings.LastIndexByte(address, '/')+1:], ".git")
	}
	name, _, _ := strings.Cut(spec[1:], "@") // a version or an address follows
	return jsmodule.PackageName(spec[:1] + name)
}
