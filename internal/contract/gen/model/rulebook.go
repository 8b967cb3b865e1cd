package model

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/syntax"
)

// Rule is a constraint that no type can express. Its text is JSON Schema in a small, regular
// form, which each language's runtime interprets:
//
//   - "ref" names another rule, and "pattern" and the keys of "patternProperties" are the labels of patterns;
//   - "type" is always a list and never has null, which only "nullable" or the lack of a "type" allows;
//   - "oneOf" is spelt as "anyOf" and "atMostOneOf".
type Rule struct{ Name, JSON string }

// RulesJSON returns the rules as one JSON object, a rule to a line.
// It is ASCII, and has none of the characters that could end a raw string literal in some language.
func (c *Contract) RulesJSON() string {
	lines := Join(c.Rules, ",\n", func(r Rule) string { return "  " + syntax.QuoteJSON(r.Name) + ": " + r.JSON })
	var text strings.Builder
	for _, unit := range utf16.Encode([]rune("{\n" + lines + "\n}")) {
		if unit > '~' || strings.ContainsRune("`#$'", rune(unit)) {
			fmt.Fprintf(&text, `\u%04x`, unit)
		} else {
			text.WriteByte(byte(unit))
		}
	}
	return text.String()
}

// rule is a rule being built: the JSON text of each keyword's argument.
type rule map[string]string

func (r rule) String() string {
	member := func(key string) string { return syntax.QuoteJSON(key) + ":" + r[key] }
	return "{" + Join(slices.Sorted(maps.Keys(r)), ",", member) + "}"
}

func list(texts []string) string { return "[" + strings.Join(texts, ",") + "]" }

// allOf returns a rule that demands all of the parts.
func allOf(parts ...rule) rule {
	merged := rule{}
	var apart []string
	for _, part := range parts {
		if merged.clashesWith(part) {
			apart = append(apart, part.String())
		} else {
			maps.Copy(merged, part)
		}
	}
	if apart != nil {
		merged["allOf"] = list(apart)
	}
	return merged
}

// clashesWith reports whether putting the keywords of both rules in one would change what either means.
func (r rule) clashesWith(other rule) bool {
	for keyword := range other {
		if r[keyword] != "" || keyword == "allOf" || keyword == "nullable" {
			return true
		}
	}
	aboutFields := func(r rule) bool { return r["properties"]+r["patternProperties"]+r["additionalProperties"] != "" }
	aboutItems := func(r rule) bool { return r["prefixItems"]+r["items"] != "" }
	return aboutFields(r) && aboutFields(other) || aboutItems(r) && aboutItems(other)
}

// ruleBook holds the rules that have a name.
type ruleBook struct {
	texts map[string]string
	seen  map[ruleKey]bool
	names map[ruleKey]string
}

type ruleKey struct {
	shape *schema.Shape
	mode  mode
}

func newRuleBook() *ruleBook {
	return &ruleBook{texts: map[string]string{}, seen: map[ruleKey]bool{}, names: map[ruleKey]string{}}
}

// add files a rule under the wanted name, or under a longer one if another rule has that.
func (b *ruleBook) add(wanted, text string) string {
	name := wanted
	for number := 2; b.texts[name] != "" && b.texts[name] != text; number++ {
		name = fmt.Sprintf("%s %d", wanted, number)
	}
	b.texts[name] = text
	return name
}

// shared returns the rule that build makes. From its second use on it is a reference,
// which ends recursion and keeps the rules no larger than the schema.
func (b *ruleBook) shared(key ruleKey, wanted string, build func() rule) rule {
	if !b.seen[key] {
		b.seen[key] = true
		return build()
	}
	name, found := b.names[key]
	if !found {
		name = b.add(wanted, fmt.Sprint("reserved ", len(b.names)))
		b.names[key] = name
		b.texts[name] = build().String()
	}
	return rule{"ref": syntax.QuoteJSON(name)}
}

func (b *ruleBook) sorted() []Rule {
	var rules []Rule
	for _, name := range slices.Sorted(maps.Keys(b.texts)) {
		rules = append(rules, Rule{name, b.texts[name]})
	}
	return rules
}
