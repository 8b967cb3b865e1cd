// Package typescript writes a contract as one TypeScript module with no dependencies.
package typescript

import (
	_ "embed" // for the runtime
	"strings"

	"github.com/plugfest/plugfest/internal/contract/gen/model"
	"github.com/plugfest/plugfest/internal/contract/pattern"
)

//go:embed runtime.ts.txt
var runtime string

//go:embed rules.ts.txt
var rulesRuntime string

const reservedTypes = "AsyncGenerator AsyncIterable Iterable JsonValue Map Ndjson Object Record RegExp Uint8Array VersionError " +
	"WireError WireFields WireReader WireRule WireUnion"

type emitter struct{ model.Writer }

// Emit returns the source of the module.
func Emit(c *model.Contract) ([]byte, error) {
	if _, err := c.Spell(model.Spelling{ReservedTypes: reservedTypes}); err != nil {
		return nil, err
	}
	e := &emitter{}
	e.Line("%s\n/// <reference lib=\"es2020\" />\n", c.Header("// "))
	if len(c.Doc) > 0 {
		e.comment("", c.Doc)
		e.Line("")
	}
	current, prefix := c.VersionConstants()
	e.Line("/** The version of the contract, or empty if it declares none. */")
	e.Line("export const PROTOCOL_VERSION = %s;\n", quote(current))
	for _, d := range c.Decls {
		e.decl(d)
	}
	for _, p := range c.Patterns {
		source := p.Source(pattern.Dialect{End: "$", Rune: `\u{%x}`})
		e.Line("const %s = matching(%s, %s);\n", patternName(p), quote(p.Label), quote(source))
	}
	helpers := strings.Replace(runtime, `"{{prefix}}"`, quote(prefix), 1)
	if len(c.Rules) > 0 {
		e.rules(c)
		helpers += "\n" + rulesRuntime
	}
	e.helpers(helpers)
	return []byte(e.String()), nil
}

func (e *emitter) rules(c *model.Contract) {
	e.Line("/** What the contract demands beyond its types, in a small form of JSON Schema. */")
	e.Line("const wireRules: Record<string, WireRule> = JSON.parse(String.raw`%s`);\n", c.RulesJSON())
	e.Line("const rulePatterns: Record<string, WireReader<void>> = {")
	for _, p := range c.Patterns {
		if p.InRule {
			e.Line("  %s: %s,", quote(p.Label), patternName(p))
		}
	}
	e.Line("};\n")
}

func patternName(p *model.Pattern) string { return "pattern" + p.Words.Pascal() }

func quote(text string) string { return model.Quote(text, `\u{%x}`) }

func (e *emitter) comment(indent string, lines []string) {
	// An @ could start a compiler directive such as @ts-expect-error.
	escape := strings.NewReplacer("*/", `*\/`, "@", `\@`).Replace
	if len(lines) == 1 {
		e.Line("%s/** %s */", indent, escape(lines[0]))
	} else if len(lines) > 1 {
		e.Line("%s/**", indent)
		e.Comment(indent+" * ", lines, escape)
		e.Line("%s */", indent)
	}
}

func tsType(t model.Type) string {
	var name string
	switch t.Kind {
	case model.Named:
		name = t.Decl.Name
	case model.Array:
		name = tsType(*t.Elem)
		if t.Elem.Nullable {
			name = "(" + name + ")"
		}
		name += "[]"
	case model.Map:
		name = "{ [key: string]: " + tsType(*t.Elem) + " }"
	default:
		name, _ = scalar(t.Kind)
	}
	if t.Nullable {
		return name + " | null"
	}
	return name
}

func scalar(kind model.Kind) (name, reader string) {
	switch kind {
	case model.Null:
		return "null", "literalOf(null)"
	case model.Bool:
		return "boolean", "asBoolean"
	case model.Integer, model.Int64:
		return "number", "asInteger"
	case model.Number:
		return "number", "asNumber"
	case model.String:
		return "string", "asString"
	default:
		return "JsonValue", "asJson"
	}
}

func reader(t model.Type) string {
	return model.Combinators{
		Array: "arrayOf(%s)", Map: "recordOf(%s)", Nullable: "orNull(%s)", Checked: "withChecks(%s, %s)",
		Named: func(d *model.Decl) string { return "read" + d.Name }, Scalar: scalar, Check: check,
	}.Expression(t)
}

func check(c model.Check) string {
	switch c.Keyword {
	case "pattern":
		return patternName(c.Pattern)
	case "rule":
		return "checkRule(" + quote(c.Rule) + ")"
	case "enum":
		return "literalOf(" + c.Arguments(literal, check) + ")"
	case "uniqueItems":
		return "checkUniqueItems"
	default:
		return "check" + model.Split(c.Keyword).Pascal() + "(" + c.Arguments(literal, check) + ")"
	}
}

func literal(l model.Literal) string {
	if l.Kind == model.String {
		return quote(l.Text)
	}
	return l.Text
}
