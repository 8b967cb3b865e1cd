// Package typescript writes a contract as one TypeScript module with no dependencies.
package typescript

import (
	_ "embed" // for the runtime
	"fmt"
	"slices"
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
	current, prefix := c.Constants()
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

// helpers appends the runtime less the functions and interfaces that nothing uses, which noUnusedLocals would refuse.
func (e *emitter) helpers(source string) {
	blocks := strings.Split(strings.TrimSpace(source), "\n\n")
	declarations := withoutComments(e.String())
	for size := 0; size != len(blocks); {
		size = len(blocks)
		text := declarations + withoutComments(strings.Join(blocks, "\n"))
		blocks = slices.DeleteFunc(blocks, func(block string) bool {
			name := privateName(block)
			return name != "" && countWord(text, name) == countWord(withoutComments(block), name)
		})
	}
	e.Line("%s", strings.Join(blocks, "\n\n"))
}

func withoutComments(source string) string {
	var code strings.Builder
	for line := range strings.Lines(source) {
		start := strings.TrimSpace(line)
		if !strings.HasPrefix(start, "/") && !strings.HasPrefix(start, "*") {
			code.WriteString(line)
		}
	}
	return code.String()
}

// privateName returns the name of the function or interface that a block declares without exporting it, or "".
func privateName(block string) string {
	for _, keyword := range []string{"\nfunction ", "\ninterface "} {
		if _, declaration, found := strings.Cut("\n"+block, keyword); found {
			return declaration[:strings.IndexAny(declaration, "<( ")]
		}
	}
	return ""
}

// countWord counts a name where code could use it: not as part of a longer name, a string or a field's key.
func countWord(text, name string) int {
	count := 0
	for rest := text; ; {
		before, after, found := strings.Cut(rest, name)
		if !found {
			return count
		}
		if strings.ContainsAny(before[max(len(before)-1, 0):], " (<[") && strings.ContainsAny(after[:min(len(after), 1)], " (),;<>[") {
			count++
		}
		rest = after
	}
}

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

func (e *emitter) decl(d *model.Decl) {
	name := d.Name
	e.comment("", d.Doc)
	switch d.Kind {
	case model.Alias:
		e.Line("export type %s = %s;\n", name, tsType(d.Target))
		e.open(d)
		e.Line("  return %s(value);", reader(d.Target))
	case model.Object:
		e.object(d)
	case model.Enum:
		wire := func(v model.EnumValue) string { return quote(v.Wire) }
		e.Line("export type %s = %s;\n", name, model.Join(d.Values, " | ", wire))
		e.open(d)
		e.Line("  return literalOf<%s>(%s)(value);", name, model.Join(d.Values, ", ", wire))
	case model.Union:
		e.union(d)
	}
	e.Line("}\n")
	if d.Entry {
		read := "read" + name
		if d.EntryGate != "" {
			read = fmt.Sprintf("gatedBy(%s, %s)", quote(d.EntryGate), read)
		}
		e.Line("/** Decodes one message as a consumer of the contract. */")
		e.Line("export function decode%s(json: string): %[1]s {\n  return %s(parseWire(json));\n}\n", name, read)
		e.Line("/** Returns one line of JSON. Throws on an unknown field, and on what a consumer would refuse. */")
		e.Line("export function encode%s(message: %[1]s): string {\n  return stringifyWire(message, %s);\n}\n", name, read)
	}
}

func (e *emitter) open(d *model.Decl) {
	e.Line("function read%s(value: unknown): %[1]s {", d.Name)
	if len(d.Fields) > 0 || d.Extra != nil || d.Tag != "" {
		e.Line("  const fields = new WireFields(value);")
	} else if d.Kind == model.Object {
		e.Line("  new WireFields(value);")
	}
	if d.Gate != nil {
		e.Line("  fields.gate(%s, %t);", quote(d.Gate.Wire), d.Gate.Required)
	}
}

func (e *emitter) object(d *model.Decl) {
	e.Line("export interface %s {", d.Name)
	for _, f := range d.Fields {
		typ, mark := tsType(f.Type), "?"
		if f.Const != nil {
			typ = literal(*f.Const)
		}
		if f.Required || f.Const != nil {
			mark = ""
		}
		e.comment("  ", f.Doc)
		e.Line("  %s%s: %s;", key(f.Wire), mark, typ)
	}
	if d.Extra != nil {
		e.Line("  /** The fields that the contract does not name are kept. */\n  [key: string]: unknown;")
	} else if len(d.Fields) == 0 {
		e.Line("  [key: string]: never;")
	}
	e.Line("}\n")
	e.open(d)
	for _, c := range d.Checks {
		e.Line("  %s(value);", check(c))
	}
	e.Line("  return {")
	for _, f := range d.Fields {
		switch {
		case f.Const != nil:
			e.Line("    %s: fields.constant(%s, %t, %s),", key(f.Wire), quote(f.Wire), f.Required, literal(*f.Const))
		case f.Required:
			e.Line("    %s: fields.required(%s, %s),", key(f.Wire), quote(f.Wire), reader(f.Type))
		default:
			e.Line("    ...fields.optional(%s, %s),", quote(f.Wire), reader(f.Type))
		}
	}
	if d.Extra != nil {
		e.Line("    ...fields.remaining(%s),", reader(*d.Extra))
	}
	e.Line("  };")
}

func key(wire string) string {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$"
	switch {
	case wire == "__proto__":
		return `["__proto__"]` // any other spelling sets the prototype
	case wire != "" && strings.Trim(wire, letters+"0123456789") == "" && strings.Contains(letters, wire[:1]):
		return wire
	default:
		return quote(wire)
	}
}

func (e *emitter) union(d *model.Decl) {
	var types []string
	for _, v := range d.Variants {
		if name := tsType(v.Type); !slices.Contains(types, name) {
			types = append(types, name)
		}
	}
	e.Line("export type %s =\n  | %s;\n", d.Name, strings.Join(types, "\n  | "))
	e.open(d)
	if d.Tag == "" {
		e.trials(d)
		return
	}
	e.Line("  switch (fields.tag(%s)) {", quote(d.Tag))
	for _, v := range d.Variants {
		for _, tag := range v.Tags {
			e.Line("    case %s:", quote(tag))
		}
		e.Line("      return %s(value);", reader(v.Type))
	}
	e.Line("    default:\n      return fields.unknownTag(%s);\n  }", quote(d.Tag))
}

// trials writes the body of the reader of a union that has no tag.
func (e *emitter) trials(d *model.Decl) {
	e.Line("  return chooseVariant<%s>(value, {", d.Name)
	if d.Hint != "" {
		e.Line("    tag: %s,", quote(d.Hint))
	}
	if d.Exclusive {
		e.Line("    exclusive: true,")
	}
	e.Line("    variants: [")
	for _, v := range d.Trials {
		parts := []string{"read: " + reader(v.Type)}
		if v.Tags != nil {
			parts = append(parts, "tags: ["+model.Join(v.Tags, ", ", quote)+"]")
		}
		if v.Fields != nil {
			parts = append(parts, "fields: ["+model.Join(v.Fields, ", ", quote)+"]")
		}
		e.Line("      { %s },", strings.Join(parts, ", "))
	}
	e.Line("    ],\n  });")
}

func tsType(t model.Type) string {
	var name string
	switch t.Kind {
	case model.Named:
		name = t.Decl.Name
	case model.Array:
		if name = tsType(*t.Elem); t.Elem.Nullable {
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
