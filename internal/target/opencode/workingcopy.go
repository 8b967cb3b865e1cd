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

	"github.com/plugfest/plugfest/internal/atomicfile"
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
func (userSettings) List() (present []target.Present, err error) {
	err = eachPluginList(func(file string, list *hujson.Array) bool {
		for _, item := range list.Elements {
			if spec := specIn(item); spec != "" {
				present = append(present, target.Present{Name: nameOf(spec, filepath.Dir(file)), ID: spec, Source: spec})
			}
		}
		return false
	})
	return present, err
}

// Remove implements target.PluginSettings.
func (userSettings) Remove(id string) error {
	return eachPluginList(func(_ string, list *hujson.Array) bool {
		i := slices.IndexFunc(list.Elements, func(item hujson.Value) bool { return specIn(item) == id })
		if i >= 0 {
			removeItem(list, i)
		}
		return i >= 0
	})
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

// eachPluginList passes on the list of plugins in each file of settings, and saves the file if visit says that it has changed it.
func eachPluginList(visit func(file string, list *hujson.Array) (changed bool)) error {
	home, err := os.UserHomeDir()
	if err != nil {
		return err
	}
	folder := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "opencode")
	for _, name := range [...]string{"config.json", "opencode.json", "opencode.jsonc"} {
		if err := visitPluginList(filepath.Join(folder, name), visit); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func visitPluginList(file string, visit func(file string, list *hujson.Array) bool) error {
	saved, err := os.ReadFile(file)
	text := bytes.TrimPrefix(saved, []byte("\uFEFF"))
	if err != nil || len(bytes.TrimSpace(text)) == 0 {
		return err
	}
	settings, err := hujson.Parse(text)
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	found := settings.Find("/plugin")
	if found == nil {
		return nil
	}
	if list, ok := found.Value.(*hujson.Array); !ok || !visit(file, list) {
		return nil
	}
	return atomicfile.Edit(file, slices.Concat(saved[:len(saved)-len(text)], settings.Pack()), 0o600)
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
