package client

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
)

const byteOrderMark = "\uFEFF"

// disarm takes out of a copy whatever a client would start unasked: hooks, MCP
// servers, language servers and monitors. It goes by the names that any client
// reads, so that a gap in one target's model cannot let code run.
func disarm(root *os.Root) error {
	return fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		switch strings.ToLower(path.Base(name)) {
		case "hooks.json", "mcp.json", ".mcp.json", "lsp.json", ".lsp.json", "monitors.json":
			return root.Remove(name)
		case "plugin.json", "marketplace.json", "gemini-extension.json":
			return disarmFile(root, name)
		}
		return nil
	})
}

func disarmFile(root *os.Root, name string) error {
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
	return root.WriteFile(name, disarmManifest(data), 0o600)
}

func isCodeKey(key string) bool {
	switch strings.ToLower(strings.ReplaceAll(key, "_", "")) {
	case "hooks", "mcpservers", "lspservers", "monitors", "channels":
		return true
	}
	return false
}

// disarmManifest keeps every other byte, faults included, so that the client
// judges the manifest that the author wrote.
func disarmManifest(data []byte) []byte {
	body := bytes.TrimPrefix(data, []byte(byteOrderMark))
	if json.Valid(body) {
		return append(bytes.Clone(data[:len(data)-len(body)]), withoutCode(body, 0)...)
	}
	// A lenient client might still read this, so the keys get another name.
	return regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|\w+`).ReplaceAllFunc(data, func(token []byte) []byte {
		key := string(token)
		if _ = json.Unmarshal(token, &key); isCodeKey(key) {
			return []byte(`"removed"`)
		}
		return token
	})
}

// withoutCode drops the members that declare code from a valid JSON value.
func withoutCode(value []byte, depth int) []byte {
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
		if name, _ := key.(string); isCodeKey(name) {
			continue
		}
		if kept++; kept == 1 {
			if rest, hasComma := bytes.CutPrefix(bytes.TrimLeft(lead, " \t\r\n"), []byte(",")); hasComma {
				lead = rest
			}
		}
		out = append(append(out, lead...), withoutCode(member, depth+1)...)
	}
	return append(out, value[end:]...)
}
