package writehook

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/write"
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

// hyphenated finds a name with a hyphen that ends the name of an MCP tool, or that has quotes to itself.
var hyphenated = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`__([A-Za-z0-9]+(?:-\w+)+)|["']([A-Za-z0-9]+(?:-[A-Za-z0-9]+)+)["']`)
})

// toolWords returns the names with hyphens by which a hook's code may know an MCP tool. Some clients turn those into underscores.
func (t *translation) toolWords() []string {
	isServed := func(tool plugin.Tool) bool { return tool.Server != "" }
	if t.from.Tools == nil || !t.tools.all && !slices.ContainsFunc(t.tools.tools, isServed) || !t.scripts.mention("__") {
		return nil
	}
	const most = 200
	var words []string
	for _, script := range t.scripts {
		for _, match := range hyphenated().FindAllStringSubmatch(script.Text(), most) {
			words = append(words, strings.Split(match[1]+match[2], "__")...)
		}
	}
	// Code that has both spellings means two tools, or copes by itself.
	return slices.DeleteFunc(write.Distinct(words), func(word string) bool {
		return t.scripts.mention(strings.ReplaceAll(word, "-", "_"))
	})
}

func (s scripts) mention(texts ...string) bool {
	_, found := s.find(texts...)
	return found
}
