package writehook

import (
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
)

// Larger files are not searched: they are programs or bundles, which mention everything.
const maxScriptSize = 256 << 10

// scripts is the code of one hook that can be read: its command, and the plugin's files that the command runs.
type scripts []diag.Span

func scriptsOf(hook *plugin.Hook) scripts {
	if hook.Command == nil {
		return nil
	}
	found := scripts{hook.Command.Span}
	for _, node := range hook.Files {
		if !node.IsFile() {
			continue
		}
		if size, _, _ := node.Blob.Stat(); size > maxScriptSize {
			continue
		}
		if file, err := node.Blob.Read(); err == nil {
			found = append(found, diag.Span{File: file, End: len(file.Text)})
		}
	}
	return found
}

// find returns where one of some texts first stands outside a comment line.
func (s scripts) find(texts ...string) (at diag.Span, found bool) {
	for _, script := range s {
		start := script.Start
		for line := range strings.Lines(script.Text()) {
			code := strings.TrimSpace(line)
			isComment := strings.HasPrefix(code, "#") || strings.HasPrefix(code, "//") || strings.HasPrefix(code, "* ")
			for _, text := range texts {
				if i := strings.Index(line, text); i >= 0 && !isComment {
					return diag.Span{File: script.File, Start: start + i, End: start + i + len(text)}, true
				}
			}
			start += len(line)
		}
	}
	return diag.Span{}, false
}

func (s scripts) mention(texts ...string) bool {
	_, found := s.find(texts...)
	return found
}
