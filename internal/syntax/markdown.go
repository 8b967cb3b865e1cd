package syntax

import (
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"

	"github.com/plugfest/plugfest/internal/diag"
)

// Past this size a body's links go unchecked: some inputs take the parser quadratic time.
const maxMarkdownSize = 256 << 10

var markdownParser = sync.OnceValue(func() parser.Parser { return parser.New() })

// A Link is a Markdown link or image that names a file by a relative path.
type Link struct {
	Path string    // decoded, without fragment or query
	Span diag.Span // of the destination as written
}

// RelativeLinks returns the links outside code whose path is wanted. Parsing
// Markdown is slow, so it happens only if a cheap scan finds a candidate.
func RelativeLinks(body diag.Span, wanted func(path string) bool) []Link {
	if body.End-body.Start > maxMarkdownSize || !hasLinkCandidate(body.Text(), wanted) {
		return nil
	}
	return parseLinks(body, wanted)
}

// MayHaveRelativeLink is false only of a text in which RelativeLinks can find nothing.
func MayHaveRelativeLink(body string) bool {
	return hasLinkCandidate(body, func(string) bool { return true })
}

func parseLinks(body diag.Span, wanted func(path string) bool) []Link {
	var links []Link
	add := func(destination text.SingleLineValue) {
		if destination.IsOwned() || destination.IsEmpty() {
			return
		}
		at := body.File.Span(body.Start+destination.Index().Start, body.Start+destination.Index().Stop)
		link := Link{relativePath(at.Text()), at}
		if link.Path != "" && wanted(link.Path) && !slices.Contains(links, link) {
			links = append(links, link)
		}
	}
	// The visitor returns no error, so neither does the walk.
	_ = ast.Walk(markdownParser().ParseStringSource(body.Text()), func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		switch node := node.(type) {
		case *ast.Link:
			add(node.Destination)
		case *ast.Image:
			add(node.Destination)
		}
		return ast.WalkContinue, nil
	})
	return links
}

// hasLinkCandidate may find a link that is none, but misses no real one. It
// passes over fenced code for as long as the fences are beyond doubt.
func hasLinkCandidate(body string, wanted func(path string) bool) bool {
	if !followsBracket(body, wanted) {
		return false
	}
	fence, proseStart, at := "", 0, 0
	for line := range strings.Lines(body) {
		start := at
		at += len(line)
		marks := line[:len(line)-len(strings.TrimLeft(line, "`"))]
		rest := strings.TrimRight(line[len(marks):], " \r\n")
		switch {
		case strings.ContainsAny(rest, "\r\v\f"):
			return true
		case fence != "" && len(marks) >= len(fence) && rest == "":
			fence, proseStart = "", at
		case fence != "" && !strings.Contains(line, fence):
		case fence == "" && len(marks) >= 3 && !strings.Contains(rest, "`"):
			fence = marks
			if followsBracket(body[proseStart:start], wanted) {
				return true
			}
		case fence != "", strings.Contains(line, "```"), strings.Contains(line, "~~~"), strings.HasPrefix(strings.TrimSpace(line), "<"):
			// An indented fence or a block of HTML changes what a later fence means.
			return followsBracket(body[proseStart:], wanted)
		}
	}
	return fence == "" && followsBracket(body[proseStart:], wanted)
}

// followsBracket looks at whatever follows "](" or "]:".
func followsBracket(body string, wanted func(path string) bool) bool {
	for {
		i := strings.IndexByte(body, ']')
		if i < 0 || i+1 == len(body) {
			return false
		}
		body = body[i+1:]
		if body[0] != '(' && body[0] != ':' || strings.HasPrefix(body, "(https://") {
			continue
		}
		if path := relativePath(linkDestination(body[1:])); path != "" && wanted(path) {
			return true
		}
	}
}

func linkDestination(rest string) string {
	rest = strings.TrimLeft(rest[:min(len(rest), 1024)], " \t\r\n")
	if inner, bracketed := strings.CutPrefix(rest, "<"); bracketed {
		inner, _, _ = strings.Cut(inner, ">")
		return inner
	}
	depth := 0
	for i := range len(rest) {
		switch rest[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth < 0 || isSpace(rest[i]) {
			return rest[:i]
		}
	}
	return rest
}

// relativePath returns the file that a destination names, or "" for a URL, an
// anchor, an absolute path or a placeholder.
func relativePath(destination string) string {
	if i := strings.IndexAny(destination, "#?"); i >= 0 {
		destination = destination[:i]
	}
	if destination == "" || len(destination) > 512 {
		return ""
	}
	if destination[0] == '/' || destination[0] == '~' || strings.ContainsAny(destination, ":$<>{}[]()*|\\\"`") {
		return ""
	}
	if decoded, err := url.PathUnescape(destination); err == nil {
		return decoded
	}
	return destination
}
