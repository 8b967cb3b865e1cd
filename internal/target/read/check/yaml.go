package check

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
)

// Repeated reports each repeated key for which matters returns true.
func Repeated(p *read.Pass, fields *syntax.Value, matters func(key string) bool) []*diag.Finding {
	var found []*diag.Finding
	for _, m := range fields.Repeats() {
		if matters(m.Key) {
			first := slices.IndexFunc(fields.Members, func(other syntax.Member) bool { return other.Key == m.Key })
			f := p.Report(rule.DuplicateKey, m.KeySpan, "the key %s occurs twice", read.Quoted(m.Key))
			found = append(found, f.See(fields.Members[first].KeySpan, "its first use").Help("keep one"))
		}
	}
	return found
}

// AnyKey is for a client that refuses every repeated key.
func AnyKey(string) bool { return true }

// IsDate reports whether an unquoted text is a date or a time to a parser that knows those of YAML 1.1.
func IsDate(text string) bool {
	return len(text) > 4 && text[4] == '-' && datePattern().MatchString(text)
}

var datePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\d{4}-(\d\d-\d\d|\d\d?-\d\d?([Tt]|[ \t]+)\d\d?:\d\d:\d\d(\.\d*)?([ \t]*(Z|[-+]\d\d?(:\d\d)?))?)$`)
})

// DateOrNumber reports a key whose value is a string in YAML 1.2, but not to the client's parser.
func DateOrNumber(p *read.Pass, key string, value *syntax.Value) *diag.Finding {
	return p.Report(rule.FieldType, value.Span, "%s is a date or a number", key).
		Help("it must be a string: quote it").Fixed(syntax.Quote(value.Span))
}

// IsPaddedInteger reports whether a number is written like 010, which the Rust clients' parser takes for text.
func IsPaddedInteger(v *syntax.Value) bool {
	digits := strings.TrimLeft(v.Scalar(), "+-")
	return v.Is(syntax.Number) && len(digits) > 1 && digits[0] == '0' && strings.Trim(digits, "0123456789") == ""
}

// IsBinaryInteger reports whether a value is written like 0b11, which is a number to most clients' parsers but not in YAML 1.2.
func IsBinaryInteger(v *syntax.Value) bool {
	digits, ok := strings.CutPrefix(v.Str(), "0b")
	return ok && v.Span.Text() == v.Text && digits != "" && strings.Trim(digits, "01") == ""
}
