package pattern_test

import (
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/plugfest/plugfest/internal/contract/pattern"
)

var cases = []struct{ source, match, miss string }{
	{`^a$`, "a", "a\n"},
	{`^.$`, "😀", "\u2028"},
	{`^\s+$`, " \u00a0\ufeff\v", "\u0085"},
	{`^[^\S\n]$`, "\u3000", "\n"},
	{`\d`, "a7", "٣"},
	{`^\u00e9\u{1F600}\ud83d\ude00$`, "é😀😀", "e😀😀"},
	{`^[^]\cJ[\b]$`, "\n\n\b", "a\nb"},
	{`a[]|b`, "b", "a"},
	{`^[[:a]]$`, ":]", "a"},
	{`^(?<year>\d{4})\/[Tt]$`, "2024/t", "24/T"},
	{`^\p{Script=Greek}\p{Lu}$`, "αA", "aA"},
}

func TestPatternsMeanWhatJavaScriptMeans(t *testing.T) {
	for _, c := range cases {
		p, err := pattern.Compile(c.source)
		if err != nil || !p.Match(c.match) || p.Match(c.miss) {
			t.Errorf("%s: error %v; it should match %q and not %q", c.source, err, c.match, c.miss)
		}
	}
}

func TestUnsupportedIsNotInvalid(t *testing.T) {
	for source, unsupported := range map[string]bool{`(?=a)`: true, `(?<!a)b`: true, `(a)\1`: true, `(?i)a`: true, `a{1001}`: true, `(a`: false, `[b-a]`: false} {
		if _, err := pattern.Compile(source); err == nil || errors.Is(err, pattern.ErrUnsupported) != unsupported {
			t.Errorf("%s: %v", source, err)
		}
	}
}

func TestDateKnowsTheCalendar(t *testing.T) {
	date := regexp.MustCompile(pattern.ForFormat("date"))
	for _, year := range []string{"0000", "1900", "2000", "2023", "2024", "2100"} {
		for month := range strings.FieldsSeq("00 01 02 03 04 05 06 07 08 09 10 11 12 13") {
			for day := range strings.FieldsSeq("00 01 28 29 30 31 32") {
				text := year + "-" + month + "-" + day
				if _, err := time.Parse(time.DateOnly, text); date.MatchString(text) != (err == nil) {
					t.Errorf("%s: time.Parse says %v", text, err)
				}
			}
		}
	}
}

// FuzzSource holds that printing a pattern keeps its meaning, and keeps it inside any literal.
func FuzzSource(f *testing.F) {
	for _, c := range cases {
		f.Add(c.source, c.match)
		f.Add(c.source, c.miss)
	}
	f.Fuzz(func(t *testing.T, source, text string) {
		p, err := pattern.Compile(source)
		if err != nil {
			return
		}
		printed := p.Source(pattern.Dialect{End: "$", Rune: `\x{%x}`})
		if again, err := regexp.Compile(printed); err != nil || again.MatchString(text) != p.Match(text) || strings.ContainsAny(printed, "\"'`\n") {
			t.Errorf("%q printed as %q, on %q: %v", source, printed, text, err)
		}
	})
}
