package script

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/tree"
)

// MayReadInput reports whether the command, or bundled code that it imports or sources, reads the client's standard input.
// A search path may lead anywhere in the plugin, so any file counts whose name is in a line that takes code in.
func (r *Reading) MayReadInput() bool {
	if r.helperReads == nil {
		r.helperReads = new(r.readsInput || r.anyHelperReads())
	}
	return *r.helperReads
}

func (r *Reading) noteListening(src source, in setting) {
	if !in.fed {
		r.listening = append(r.listening, src.text)
	}
}

func (r *Reading) anyHelperReads() bool {
	files := codeFilesByName(r.dir)
	pending := slices.Clone(r.listening)
	for i := 0; i < len(pending); i++ {
		for _, name := range namesTakenIn(pending[i]) {
			for _, file := range files[name] {
				size, _, _ := file.Blob.Stat()
				if size > maxFileSize || len(pending) > maxFiles || hasReadOfInput(file) {
					return true
				}
				pending = append(pending, file.Blob.Text())
			}
			delete(files, name)
		}
	}
	return false
}

// codeFilesByName returns a plugin's scripts under the names by which they are imported.
func codeFilesByName(dir *tree.Node) map[string][]*tree.Node {
	files := map[string][]*tree.Node{}
	dir.Walk(func(node *tree.Node) bool {
		if node.IsFile() && languageOfFile(node) != otherLanguage {
			name, _, _ := strings.Cut(strings.TrimPrefix(node.Name, "."), ".")
			files[name] = append(files[name], node)
			if name == "index" || name == "__init__" {
				files[node.Parent.Name] = append(files[node.Parent.Name], node)
			}
		}
		return node.Link == nil && node.Name != "node_modules" && node.Name != ".git"
	})
	return files
}

func languageOfFile(file *tree.Node) Language {
	switch path.Ext(file.Name) {
	case ".sh", ".bash":
		return Shell
	case ".py":
		return Python
	case ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts":
		return JavaScript
	}
	return otherLanguage
}

var takingIn = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(\b(import|from|require|source)\b|(^|[\s;])\.[ \t]).*`)
})

// namesTakenIn returns the words of the lines with which some code imports or sources more.
func namesTakenIn(code string) []string {
	lines := strings.Join(takingIn().FindAllString(code, -1), "\n")
	return strings.FieldsFunc(lines, func(r rune) bool { return r != '-' && r < 0x80 && !isWordByte(byte(r)) })
}

// hasReadOfInput reports whether any part of a file, called or not, reads standard input.
func hasReadOfInput(file *tree.Node) bool {
	text, language := file.Blob.Text(), languageOfFile(file)
	if language == Shell {
		return shellReadsInput(file)
	}
	tokens := tokenize(text, language)
	for i, t := range tokens {
		if t.kind == wordToken && takesInput(tokens[i:]) {
			return true
		}
	}
	return tokens == nil && strings.Contains(text, "stdin")
}

func shellReadsInput(file *tree.Node) bool {
	r := NewCache().newReader(file.Parent, nil, nil)
	src, _ := r.open(file)
	in := setting{stdout: syntax.Elsewhere, stderr: syntax.Elsewhere}
	s := r.readShell(src, in)
	if s == nil {
		return true
	}
	for _, body := range s.parsed.Functions {
		s.statement(&trail{reading: r.Reading}, body, in)
	}
	return r.readsInput
}
