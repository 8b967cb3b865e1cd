package report

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/plugfest/plugfest/internal/diag"
)

// An Edit replaces the source's lines from Start up to End, which count from 0.
type Edit struct {
	Start int      `json:"start"`
	End   int      `json:"end"`
	Lines []string `json:"lines"`
}

// A sourceText is a source file as it is shown, and the built texts that were compared with it.
type sourceText struct {
	index   int
	text    string
	lines   []string
	secrets *strings.Replacer
	edits   map[string][]Edit // by built text, which most targets share
}

func newSourceText(index int, raw string) *sourceText {
	s := &sourceText{index: index, secrets: secretsIn(raw), edits: map[string][]Edit{raw: {}}}
	s.text = s.shown(raw)
	s.lines = strings.Split(s.text, "\n")
	return s
}

// secretsIn returns a replacer that masks the text's credentials wherever they recur.
// A build can quote or escape one so that the key before it no longer gives it away.
func secretsIn(text string) *strings.Replacer {
	const shortestSecret = 7
	masked := diag.MaskSecrets(text)
	var pairs []string
	for start := 0; start < len(text); start++ {
		if masked[start] == text[start] {
			continue
		}
		length := len(masked[start:]) - len(strings.TrimLeft(masked[start:], "*"))
		secret := text[start : start+length]
		// A plain word, as in "token: string", or a short number is no secret elsewhere.
		if length >= shortestSecret && strings.ContainsAny(secret, "0123456789") {
			pairs = append(pairs, secret, masked[start:start+length])
		}
		start += length
	}
	return strings.NewReplacer(pairs...)
}

// shown prepares the source, or a text that was made from it.
func (s *sourceText) shown(text string) string {
	text = strings.ReplaceAll(strings.TrimPrefix(text, diag.BOM), "\r\n", "\n")
	return s.secrets.Replace(shown(strings.TrimSuffix(text, "\n")))
}

// shown masks secrets, and spells out the characters that could hide or reorder text.
func shown(text string) string { return diag.SafeLines(diag.MaskSecrets(text)) }

func (s *sourceText) editsTo(built string) []Edit {
	if edits, known := s.edits[built]; known {
		return edits
	}
	lines := strings.Split(s.shown(built), "\n")
	edits := []Edit{}
	for _, d := range lcs.DiffLines(s.lines, lines) {
		edits = append(edits, Edit{d.Start, d.End, slices.Clone(lines[d.ReplStart:d.ReplEnd])})
	}
	s.edits[built] = edits
	return edits
}
