package schema

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/plugfest/plugfest/internal/contract/pattern"
	"github.com/plugfest/plugfest/internal/syntax"
)

// Limit is a constraint on a value that involves no other schema.
type Limit struct {
	Keyword string
	Text    string // the bound in canonical form, or the pattern or format
	Number  float64
	Pattern *pattern.Pattern // for a pattern, and for a format that is enforced
	Place   Place
	// Unsupported says why a pattern can be compared but not applied.
	Unsupported error
}

// subject returns the types that the limit says something about.
func (l Limit) subject() Types {
	switch l.Keyword {
	case "minLength", "maxLength", "pattern":
		return String
	case "minItems", "maxItems", "uniqueItems":
		return Array
	case "minProperties", "maxProperties":
		return Object
	case "format":
		return String | Number
	default:
		return Number
	}
}

// Concerns reports whether the limit says anything about a value of the types.
func (l Limit) Concerns(types Types) bool { return l.subject()&types != 0 }

// Wanted says in words what the limit asks for.
func (l Limit) Wanted() string {
	unit := ""
	switch l.subject() {
	case String:
		unit = " characters"
	case Array:
		unit = " items"
	case Object:
		unit = " fields"
	}
	switch l.Keyword {
	case "pattern", "format":
		return "the " + l.Keyword + " " + l.Text
	case "uniqueItems":
		return "items that all differ"
	case "multipleOf":
		return "a multiple of " + l.Text
	case "exclusiveMinimum":
		return "more than " + l.Text
	case "exclusiveMaximum":
		return "less than " + l.Text
	case "minimum", "minLength", "minItems", "minProperties":
		return "at least " + l.Text + unit
	default:
		return "at most " + l.Text + unit
	}
}

// Holds reports whether a value keeps the limit. Numbers compare as 64-bit floats, as they must in JavaScript.
func (l Limit) Holds(v *syntax.Value) bool {
	if !l.subject().Admits(v) {
		return true
	}
	switch l.Keyword {
	case "pattern", "format":
		return l.Pattern == nil || v.Kind != syntax.String || l.Pattern.Match(v.Text)
	case "uniqueItems":
		return len(distinct(v.Items)) == len(v.Items)
	case "multipleOf":
		// The slack is two rounding errors, so that 0.3 is a multiple of 0.1.
		steps := measure(v) / l.Number
		return math.Abs(steps-math.Round(steps)) <= math.Abs(steps)*5e-16
	case "exclusiveMinimum":
		return measure(v) > l.Number
	case "exclusiveMaximum":
		return measure(v) < l.Number
	case "minimum", "minLength", "minItems", "minProperties":
		return measure(v) >= l.Number
	default:
		return measure(v) <= l.Number
	}
}

// HoldsExactly is Holds in decimal arithmetic, which tells apart the numbers that round to one float.
func (l Limit) HoldsExactly(v *syntax.Value) bool {
	if v.Kind != syntax.Number || l.subject() != Number {
		return l.Holds(v)
	}
	value, valueOK := new(big.Rat).SetString(v.Text)
	bound, boundOK := new(big.Rat).SetString(l.Text)
	if !valueOK || !boundOK {
		return l.Holds(v)
	}
	switch order := value.Cmp(bound); l.Keyword {
	case "multipleOf":
		return value.Quo(value, bound).IsInt()
	case "exclusiveMinimum":
		return order > 0
	case "exclusiveMaximum":
		return order < 0
	case "minimum":
		return order >= 0
	default:
		return order <= 0
	}
}

// measure returns what a bound applies to: a number itself, or the size of anything else.
func measure(v *syntax.Value) float64 {
	if v.Kind == syntax.String {
		return float64(utf8.RuneCountInString(v.Text))
	}
	if n, ok := v.Float(); ok {
		return n
	}
	return float64(len(v.Items) + len(v.Members))
}

func distinct(values []*syntax.Value) []*syntax.Value {
	seen := make(map[string]bool, len(values))
	return slices.DeleteFunc(slices.Clone(values), func(v *syntax.Value) bool {
		text := Canonical(v)
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}

// Wide reports whether the shape asks for integers past [MaxSafeInteger].
func (s *Shape) Wide() bool {
	wideLimit := func(l Limit) bool {
		return l.Keyword == "format" && strings.HasSuffix(l.Text, "int64") || math.Abs(l.Number) > MaxSafeInteger
	}
	wideValue := func(v *syntax.Value) bool { return v.Kind == syntax.Number && math.Abs(measure(v)) > MaxSafeInteger }
	return slices.ContainsFunc(s.Limits, wideLimit) || slices.ContainsFunc(s.Enum, wideValue)
}

// simplify keeps the limits that can refuse a value of the types: the tightest of each kind, in a fixed order.
func simplify(limits []Limit, types Types) []Limit {
	var kept []Limit
	for _, l := range limits {
		if !l.Concerns(types) || l.isIdle(types) {
			continue
		}
		if types&Number == Integer {
			l = l.onIntegers()
		}
		i := slices.IndexFunc(kept, func(other Limit) bool { return other.Family() == l.Family() })
		if i < 0 {
			kept = append(kept, l)
		} else if l.tighterThan(kept[i]) {
			kept[i] = l
		}
	}
	slices.SortFunc(kept, func(a, b Limit) int { return cmp.Or(cmp.Compare(a.Keyword, b.Keyword), cmp.Compare(a.Text, b.Text)) })
	return kept
}

// isIdle reports whether every value of the types keeps the limit, as with minLength 0.
func (l Limit) isIdle(types Types) bool {
	return l.Number == 0 && l.Keyword != "minimum" && strings.HasPrefix(l.Keyword, "min") ||
		l.Keyword == "multipleOf" && l.Number == 1 && types&fraction == 0
}

// Family is shared by limits of which one always implies the other.
func (l Limit) Family() string {
	switch l.Keyword {
	case "exclusiveMinimum":
		return "minimum"
	case "exclusiveMaximum":
		return "maximum"
	case "pattern", "format", "multipleOf":
		return l.Keyword + " " + l.Text
	default:
		return l.Keyword
	}
}

// Implies reports whether every value that keeps l also keeps other.
func (l Limit) Implies(other Limit) bool {
	switch {
	case l.Keyword == other.Keyword && l.Text == other.Text:
		return true
	case l.Keyword == "multipleOf" && other.Keyword == "multipleOf":
		return other.HoldsExactly(&syntax.Value{Kind: syntax.Number, Text: l.Text})
	case l.Keyword == "format" && other.Keyword == "format":
		return formatWithin(l.Text, other.Text)
	default:
		return l.Family() == other.Family() && l.tighterThan(other)
	}
}

// formatWithin reports whether one format of numbers is a narrower form of another.
func formatWithin(narrow, wide string) bool {
	bits := func(format string) int {
		n, _ := strconv.Atoi(strings.TrimPrefix(strings.TrimPrefix(format, "u"), "int"))
		return n
	}
	keepsSign := strings.HasPrefix(narrow, "u") || !strings.HasPrefix(wide, "u")
	return narrow == "float" && wide == "double" || keepsSign && 0 < bits(narrow) && bits(narrow) < bits(wide)
}

func (l Limit) tighterThan(other Limit) bool {
	if l.Number == other.Number {
		return strings.HasPrefix(l.Keyword, "exclusive")
	}
	if strings.HasPrefix(l.Family(), "min") {
		return l.Number > other.Number
	}
	return l.Number < other.Number
}

// onIntegers spells a bound the one way: for integers, "more than 0" is "at least 1".
func (l Limit) onIntegers() Limit {
	if math.Abs(l.Number) > MaxSafeInteger {
		return l
	}
	switch l.Keyword {
	case "minimum":
		l.Number = math.Ceil(l.Number)
	case "maximum":
		l.Number = math.Floor(l.Number)
	case "exclusiveMinimum":
		l.Number = math.Floor(l.Number) + 1
	case "exclusiveMaximum":
		l.Number = math.Ceil(l.Number) - 1
	default:
		return l
	}
	l.Keyword, l.Text = l.Family(), formatNumber(l.Number)
	return l
}
