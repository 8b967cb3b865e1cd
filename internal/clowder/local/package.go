// Package local runs one stdio plugin against a real host, with the developer
// at a console as its user.
package local

import (
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/host/clowder"
	"github.com/plugfest/plugfest/internal/clowder/manifest"
	"github.com/plugfest/plugfest/internal/clowder/wire"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// A Package is a plugin whose manifest has no errors.
type Package struct {
	dir   string
	root  *syntax.Value
	table clowder.Table
}

// Load reads a manifest, or the one in a folder. The package is nil if a finding is an error.
// The table may be nil, as for [manifest.Check].
func Load(path string, table clowder.Table) (*Package, []*diag.Finding, error) {
	dir, read := filepath.Dir(path), manifest.Parse
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		dir, read = path, findManifest
	}
	root, err := read(path)
	if err != nil {
		return nil, nil, err
	}
	findings := manifest.Check(root, table)
	if diag.Count(findings).Errors > 0 {
		return nil, findings, nil
	}
	if table == nil {
		table = clowder.LaterCapabilities() // only what the manifest asks for can be granted, so the larger table serves both
	}
	dir, err = filepath.Abs(dir)
	return &Package{dir, root, table}, findings, err
}

// findManifest tries the usual names, and then any other JSON file in the folder.
func findManifest(dir string) (*syntax.Value, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	names := manifest.Names()
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".json" && !slices.Contains(names, entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	var unreadable error
	for _, name := range names {
		root, err := manifest.Parse(filepath.Join(dir, name))
		if err == nil && manifest.Recognizes(name, root) {
			return root, nil
		}
		if unreadable == nil && !errors.Is(err, fs.ErrNotExist) {
			unreadable = err
		}
	}
	return nil, errors.Join(fmt.Errorf("%s has no Clowder manifest, such as manifest.json", syntax.DisplayPath(dir)), unreadable)
}

func (p *Package) id() string { return p.root.Get("pluginId").Str() }

// Requested lists the capabilities that the manifest asks for.
func (p *Package) Requested() []clowder.Capability {
	var requested []clowder.Capability
	for _, feature := range p.root.Get("features").List() {
		for _, name := range feature.Get("capabilities").Strings() {
			requested = append(requested, clowder.Capability(name))
		}
	}
	slices.Sort(requested)
	return slices.Compact(requested)
}

// Grantable returns the capabilities with the given names. As in a real host,
// only what the manifest asks for can be granted.
func (p *Package) Grantable(names []string) ([]clowder.Capability, error) {
	requested := p.Requested()
	var capabilities []clowder.Capability
	for _, name := range names {
		capability := clowder.Capability(name)
		if !slices.Contains(requested, capability) {
			return nil, fmt.Errorf("%q is not a capability that the manifest asks for, which are: %s", name, list(requested))
		}
		capabilities = append(capabilities, capability)
	}
	return capabilities, nil
}

func list[S ~string](words []S) string {
	if len(words) == 0 {
		return "none"
	}
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = string(word)
	}
	return strings.Join(texts, ", ")
}

// entrypoint returns the file to start, or why this host cannot run the plugin.
func (p *Package) entrypoint() (string, error) {
	runtime := p.root.Get("runtime")
	switch runtime.Get("transport").Str() {
	case "":
		return "", errors.New("the manifest has no runtime, so there is no process to start")
	case manifest.IPC:
		return "", errors.New("the ipc transport has no published definition, so no host can be built for it: use stdio")
	case manifest.Builtin:
		return "", errors.New("a builtin plugin is part of its host and has no process to start: " +
			"run it through the Go API, in the package host")
	}
	name := runtime.Get("entrypoint").Str()
	if !filepath.IsLocal(name) {
		return "", fmt.Errorf("the entrypoint %q is outside the plugin's folder", name)
	}
	path := filepath.Join(p.dir, name)
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s: %w", name, syntax.ErrNotRegular)
	}
	if err != nil {
		return "", fmt.Errorf("the entrypoint cannot be run: %w", err)
	}
	return path, nil
}

// identity returns what the plugin must say in its hello. A folder has no
// published archive, so the digest is of the manifest and the entrypoint.
func (p *Package) identity(entrypoint string) (wire.Identity, error) {
	file, err := os.Open(entrypoint)
	if err != nil {
		return wire.Identity{}, err
	}
	defer file.Close()
	digest := sha512.New()
	_, err = io.Copy(digest, io.MultiReader(strings.NewReader(p.root.Span.File.Text), file))
	return wire.Identity{
		PluginID:        p.id(),
		PackageDigest:   "sha512-" + base64.StdEncoding.EncodeToString(digest.Sum(nil)),
		ContractVersion: p.root.Get("contractVersion").Str(),
		WireVersion:     wire.Version,
	}, err
}
