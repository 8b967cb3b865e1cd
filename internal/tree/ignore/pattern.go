package ignore

import "strings"

// pattern is one line of an ignore file.
type pattern struct {
	segments []segment
	negated  bool
	dirOnly  bool
	anchored bool // matched against the whole path, not the last name
	ending   byte // in which every match ends, or 0 if that is not certain
}

// parsePattern reports false for a line that can match nothing: a blank, a
// comment, or a malformed glob, which git also passes over in silence.
func parsePattern(line string) (p pattern, ok bool) {
	line = trimUnescapedSpaces(line)
	if line == "" || line[0] == '#' {
		return p, false
	}
	line, p.negated = strings.CutPrefix(line, "!")
	line, p.dirOnly = strings.CutSuffix(line, "/")
	p.anchored = strings.Contains(line, "/")
	if p.segments, ok = parseSegments(strings.TrimPrefix(line, "/")); !ok {
		return p, false
	}
	if last := &p.segments[len(p.segments)-1]; last.anyDepth && p.anchored {
		// "a/**" is everything inside a, and not a itself.
		p.segments = append(p.segments, segment{tokens: []token{{kind: anyRun}}})
	}
	if tokens := p.segments[len(p.segments)-1].tokens; len(tokens) > 0 && tokens[len(tokens)-1].kind == literal {
		p.ending = tokens[len(tokens)-1].char
	}
	return p, true
}

// mayMatch rules out most names at little cost.
func (p *pattern) mayMatch(name string) bool {
	return p.ending == 0 || name != "" && name[len(name)-1] == p.ending
}

func trimUnescapedSpaces(line string) string {
	end := 0
	for i := 0; i < len(line); i++ {
		switch line[i] {
		case ' ':
			continue
		case '\\':
			i++
		}
		end = min(i+1, len(line))
	}
	return line[:end]
}

func (p *pattern) matches(rel, name string, isDir bool) bool {
	switch {
	case p.dirOnly && !isDir:
		return false
	case p.anchored:
		return matchPath(p.segments, rel)
	default:
		return p.segments[0].matches(name)
	}
}

// matchPath backtracks only to the latest "**", which is enough, and which
// keeps a hostile pattern from taking exponential time.
func matchPath(segments []segment, path string) bool {
	next, retry, retryPath := 0, -1, ""
	for path != "" {
		if next < len(segments) {
			if segments[next].anyDepth {
				next++
				retry, retryPath = next, path
				continue
			}
			if name, rest, _ := strings.Cut(path, "/"); segments[next].matches(name) {
				next, path = next+1, rest
				continue
			}
		}
		if retry < 0 {
			return false
		}
		_, retryPath, _ = strings.Cut(retryPath, "/")
		next, path = retry, retryPath
	}
	return next == len(segments)
}
