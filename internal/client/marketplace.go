package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client/sandbox"
)

// maxManifest is the size of the largest file that is parsed.
const maxManifest = 16 << 20

// A Layout says where a client looks for manifests: paths with slashes, the preferred one first.
type Layout struct {
	Marketplaces []string
	Plugins      []string
}

// A Marketplace is a published source, ready for a client to add.
type Marketplace struct {
	Name    string
	URL     string
	Plugins []string // the entries to install
}

type manifest struct {
	Name    string  `json:"name"`
	Owner   owner   `json:"owner"`
	Plugins []entry `json:"plugins"`
}

type owner struct {
	Name string `json:"name"`
}

type entry struct {
	Name   string          `json:"name"`
	Source json.RawMessage `json:"source"`
}

// PublishMarketplace publishes a source. A lone plugin gets a marketplace around it.
func (s *Session) PublishMarketplace(ctx context.Context, source Source, layout Layout) (Marketplace, error) {
	listing, isMarketplace := readManifest(source.Dir, layout.Marketplaces)
	subfolder := ""
	if !isMarketplace {
		subfolder = "plugin"
	}
	dir, err := s.Stage(source, subfolder)
	if err != nil {
		return Marketplace{}, err
	}
	if !isMarketplace {
		listing = manifest{
			Name:    fmt.Sprintf("plugfest-%d", s.repositories),
			Owner:   owner{"plugfest"},
			Plugins: []entry{{PluginName(source.Dir, layout.Plugins...), json.RawMessage(`"./plugin"`)}},
		}
		data, err := json.Marshal(listing)
		if err == nil {
			err = writeFile(filepath.Join(dir, filepath.FromSlash(layout.Marketplaces[0])), data)
		}
		if err != nil {
			return Marketplace{}, err
		}
	}
	market := Marketplace{Name: listing.Name}
	for _, e := range listing.Plugins {
		if e.isLocal() && (!isMarketplace || source.Wants(e.Name)) && !slices.Contains(market.Plugins, e.Name) {
			market.Plugins = append(market.Plugins, e.Name)
		}
	}
	market.URL, err = s.Publish(ctx, dir)
	return market, err
}

// Wants reports whether a plugin is among those to install.
func (s Source) Wants(name string) bool {
	return len(s.Plugins) == 0 || slices.Contains(s.Plugins, name)
}

func (e entry) isLocal() bool {
	var path string
	if json.Unmarshal(e.Source, &path) == nil {
		return !strings.Contains(path, "://")
	}
	var object struct{ Source, URL string }
	return json.Unmarshal(e.Source, &object) == nil && (object.Source == "local" || object.URL == "." || strings.HasPrefix(object.URL, "./"))
}

// PluginName returns the name in the first of a folder's manifests, or else the folder's own.
func PluginName(dir string, manifests ...string) string {
	found, _ := readManifest(dir, manifests)
	absolute, _ := filepath.Abs(dir)
	return cmp.Or(found.Name, filepath.Base(absolute))
}

// readManifest reads what it can of the first file that exists. Judging the
// file is the client's job.
func readManifest(dir string, names []string) (found manifest, exists bool) {
	for _, name := range names {
		path := filepath.Join(dir, filepath.FromSlash(name))
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		if info.Size() <= maxManifest {
			data, _ := os.ReadFile(path)
			_ = json.Unmarshal(bytes.TrimPrefix(data, []byte(byteOrderMark)), &found)
		}
		return found, true
	}
	return found, false
}

// An Installer holds a client's two commands for installing from a marketplace.
type Installer struct {
	Add     []string // the marketplace's URL follows
	Install []string // PLUGIN@MARKETPLACE follows

	// Reason says why a command failed. Default: Explain.
	Reason func(sandbox.Result) string
	// Dir, if set, says where an install put a plugin.
	Dir func(plugin string, out sandbox.Result) string
}

// InstallFrom adds a marketplace, installs its plugins, and records each outcome.
func (s *Session) InstallFrom(ctx context.Context, market Marketplace, with Installer) error {
	if with.Reason == nil {
		with.Reason = Explain
	}
	out, err := s.Exec(ctx, append(slices.Clip(with.Add), market.URL)...)
	if err != nil {
		return err
	}
	if out.ExitCode != 0 {
		s.Refused("", with.Reason(out))
		return nil
	}
	for _, name := range market.Plugins {
		switch out, err := s.Exec(ctx, append(slices.Clip(with.Install), name+"@"+market.Name)...); {
		case err != nil:
			return err
		case out.ExitCode != 0:
			s.Refused(name, with.Reason(out))
		case with.Dir != nil:
			s.Installed(name, with.Dir(name, out))
		}
	}
	return nil
}
