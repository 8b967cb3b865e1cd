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

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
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

	Dir      string // the copy that was published
	Manifest string // the file in it that lists the plugins, with slashes
	Added    bool   // the client has it already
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
	listing, listedIn := readManifest(source.Dir, layout.Marketplaces)
	isMarketplace := listedIn != ""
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
	market := Marketplace{Name: listing.Name, Dir: dir, Manifest: cmp.Or(listedIn, layout.Marketplaces[0])}
	for _, e := range listing.Plugins {
		if e.isLocal() && (!isMarketplace || source.Wants(e.Name)) && !slices.Contains(market.Plugins, e.Name) {
			market.Plugins = append(market.Plugins, e.Name)
		}
	}
	market.URL, err = s.Publish(ctx, dir)
	return market, err
}

// PublishMarketplaces publishes each of several sources.
func (s *Session) PublishMarketplaces(ctx context.Context, sources []Source, layout Layout) ([]Marketplace, error) {
	markets := make([]Marketplace, len(sources))
	for i, source := range sources {
		var err error
		if markets[i], err = s.PublishMarketplace(ctx, source, layout); err != nil {
			return nil, err
		}
	}
	return markets, nil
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
	if json.Unmarshal(e.Source, &object) != nil {
		return false
	}
	return object.Source == "local" || object.URL == "." || strings.HasPrefix(object.URL, "./")
}

// PluginsIn returns the wanted plugins one level below a staged folder, or else that folder itself.
// It is for a client without marketplaces. A plugin is a folder that has one of the manifests.
func PluginsIn(dir string, source Source, manifests ...string) []string {
	isPlugin := func(dir string) bool {
		_, file := readManifest(dir, manifests)
		return file != ""
	}
	var wanted []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if sub := filepath.Join(dir, entry.Name()); isPlugin(sub) && source.Wants(PluginName(sub, manifests...)) {
			wanted = append(wanted, sub)
		}
	}
	if isPlugin(dir) || len(wanted) == 0 {
		return []string{dir}
	}
	return wanted
}

// PluginName returns the name in the first of a folder's manifests, or else the folder's own.
func PluginName(dir string, manifests ...string) string {
	found, _ := readManifest(dir, manifests)
	absolute, _ := filepath.Abs(dir)
	return cmp.Or(found.Name, filepath.Base(absolute))
}

// readManifest reads what it can of the first file that exists, and returns its
// name, or "" if none does. Judging the file is the client's job.
func readManifest(dir string, names []string) (found manifest, file string) {
	for _, name := range names {
		path := filepath.Join(dir, filepath.FromSlash(name))
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		if info.Size() <= maxManifest {
			data, _ := os.ReadFile(path)
			_ = json.Unmarshal(bytes.TrimPrefix(data, []byte(diag.BOM)), &found)
		}
		return found, name
	}
	return found, ""
}

// ReadStrictJSON returns nil for a file that is missing, or that any client's parser might refuse.
func ReadStrictJSON(path string) *syntax.Value {
	file, err := syntax.ReadFile(path)
	if err != nil || syntax.BOMError(file) != nil {
		return nil
	}
	value, _ := syntax.ParseJSON(file)
	return value
}
