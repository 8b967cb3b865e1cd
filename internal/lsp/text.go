package lsp

import (
	"net/url"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"github.com/plugfest/plugfest/internal/diag"
)

// A buffer is a file's text as validate reads it.
type buffer struct {
	text string
	// hidden is the length of a byte order mark that the editor does not show.
	hidden int
}

// savedBuffer returns the buffer of a file that the editor has not opened.
func savedBuffer(text string) buffer {
	return buffer{text, len(text) - len(strings.TrimPrefix(text, diag.BOM))}
}

// nextLine returns where the line with an offset ends, and where the next starts. That is -1 after the last line.
func (b buffer) nextLine(offset int) (end, next int) {
	i := strings.IndexAny(b.text[offset:], "\r\n")
	if i < 0 {
		return len(b.text), -1
	}
	end = offset + i
	if strings.HasPrefix(b.text[end:], "\r\n") {
		return end, end + 2
	}
	return end, end + 1
}

// position converts a byte offset.
func (b buffer) position(offset int) position {
	offset = max(min(offset, len(b.text)), b.hidden)
	var at position
	start := b.hidden
	end, next := b.nextLine(start)
	for next >= 0 && next <= offset {
		at.Line++
		start = next
		end, next = b.nextLine(start)
	}
	for _, r := range b.text[start:min(offset, end)] {
		at.Character += utf16.RuneLen(r)
	}
	return at
}

// offset converts a position. One past the end of its line, or of the text, means that end.
func (b buffer) offset(at position) int {
	start := b.hidden
	end, next := b.nextLine(start)
	for range at.Line {
		if next < 0 {
			return len(b.text)
		}
		start = next
		end, next = b.nextLine(start)
	}
	units := 0
	for i, r := range b.text[start:end] {
		units += utf16.RuneLen(r)
		if units > at.Character {
			return start + i
		}
	}
	return end
}

func (b buffer) rangeOf(start, end int) textRange {
	return textRange{b.position(start), b.position(end)}
}

// pathOf returns the path of a file: URI, or "" for any other.
func pathOf(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" {
		return ""
	}
	path := parsed.Path
	if parsed.Host != "" && parsed.Host != "localhost" {
		path = "//" + parsed.Host + path
		if filepath.VolumeName(path) == "" {
			return ""
		}
	}
	// Editors differ in the letter case of a drive.
	if drive := filepath.VolumeName(strings.TrimPrefix(path, "/")); len(drive) == len("C:") {
		path = strings.ToUpper(drive) + path[len("/C:"):]
	}
	path = filepath.Clean(filepath.FromSlash(path))
	if !filepath.IsAbs(path) {
		return ""
	}
	return path
}

func pathsOf(folders []folder) []string {
	var paths []string
	for _, f := range folders {
		if path := pathOf(f.URI); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

func fileURI(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// isWithin reports whether an absolute path is dir, or lies inside it.
func isWithin(dir, path string) bool {
	const separator = string(filepath.Separator)
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, separator)+separator)
}
