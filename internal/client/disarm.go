package client

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
)

// Code says where a client finds what it would start unasked: hooks, MCP servers, language servers and the like.
// Names are in lower case, and count at any depth.
type Code struct {
	Files     []string // the files that are, or declare, nothing but code
	Manifests []string // the JSON files in which Keys declare code
	Keys      []string // without underscores
	// Modules takes the code out for a client that loads modules, in place of the rest.
	Modules func(root *os.Root) error
}

// ErrUnknownCode says that a driver does not say where its client finds code, so that none can be taken out.
var ErrUnknownCode = errors.New("its driver does not say where a plugin's code is, so the plugin cannot be installed without it")

// Disarm takes the code out of a copy of a plugin or marketplace.
func (c Code) Disarm(root *os.Root) error {
	if c.Modules != nil {
		return c.Modules(root)
	}
	if len(c.Files) == 0 || len(c.Manifests) == 0 || len(c.Keys) == 0 {
		return ErrUnknownCode
	}
	return fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		base := strings.ToLower(path.Base(name))
		switch {
		case err != nil || entry.IsDir():
			return err
		case slices.Contains(c.Files, base):
			return root.Remove(name)
		case slices.Contains(c.Manifests, base):
			return c.disarmFile(root, name)
		}
		return nil
	})
}

func (c Code) disarmFile(root *os.Root, name string) error {
	info, err := root.Stat(name)
	if err != nil || info.IsDir() {
		return root.Remove(name) // a link to a folder, or to a file that was just taken out
	}
	if info.Size() > maxManifest {
		return fmt.Errorf("%s is over the limit of %d MiB", name, maxManifest>>20)
	}
	data, err := root.ReadFile(name)
	if err != nil {
		return err
	}
	return root.WriteFile(name, c.disarmManifest(data), 0o600)
}

func (c Code) isKey(key string) bool {
	return slices.Contains(c.Keys, strings.ToLower(strings.ReplaceAll(key, "_", "")))
}

// disarmManifest keeps every other byte, faults included, so that the client
// judges the manifest that the author wrote.
func (c Code) disarmManifest(data []byte) []byte {
	body := bytes.TrimPrefix(data, []byte(diag.BOM))
	if json.Valid(body) {
		return append(bytes.Clone(data[:len(data)-len(body)]), c.withoutCode(body, 0)...)
	}
	// A lenient client might still read this, so the keys get another name.
	return regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|\w+`).ReplaceAllFunc(data, func(token []byte) []byte {
		key := string(token)
		_ = json.Unmarshal(token, &key) // a bare word stays as it is
		if c.isKey(key) {
			return []byte(`"removed"`)
		}
		return token
	})
}

// withoutCode drops the members that declare code from a valid JSON value.
func (c Code) withoutCode(value []byte, depth int) []byte {
	// The deepest such member is plugins[].extensions.VENDOR.hooks.
	const deepest = 4
	decoder := json.NewDecoder(bytes.NewReader(value))
	opening, _ := decoder.Token()
	if _, isContainer := opening.(json.Delim); !isContainer || depth > deepest {
		return value
	}
	end := decoder.InputOffset()
	out, kept := bytes.Clone(value[:end]), 0
	for decoder.More() {
		var key json.Token
		if opening == json.Delim('{') {
			key, _ = decoder.Token()
		}
		var member json.RawMessage
		_ = decoder.Decode(&member)
		lead := value[end : decoder.InputOffset()-int64(len(member))] // comma, space and key
		end = decoder.InputOffset()
		if name, _ := key.(string); c.isKey(name) {
			continue
		}
		kept++
		if kept == 1 {
			if rest, hasComma := bytes.CutPrefix(bytes.TrimLeft(lead, " \t\r\n"), []byte(",")); hasComma {
				lead = rest
			}
		}
		out = append(append(out, lead...), c.withoutCode(member, depth+1)...)
	}
	return append(out, value[end:]...)
}
