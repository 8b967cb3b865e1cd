// Package typescript writes a contract as one TypeScript module with no dependencies.
package typescript

import (
	_ "embed" // for the runtime
	"fmt"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/gen/model"
	"github.com/plugfest/plugfest/internal/contract/pattern"
	"github.com/plugfest/plugfest/internal/contract/schema"
)

//go:embed runtime.ts.txt
var runtime string

const reservedTypes = "AsyncGenerator AsyncIterable Iterable JsonValue Map Ndjson Object Record RegExp Uint8Array VersionError WireError WireFields WireReader"

type emitter struct{ model.Writer }

// Emit returns the source of the module.
func Emit(c *model.Contract) ([]byte, error) {
	var errs schema.Errors
	scope, e := model.NewScope(&errs), &emitter{}
	e.Line("// %s\n/// <reference lib=\"es2020\" />\n", c.Header())
	if len(c.Doc) > 0 {
		e.comment("", c.Doc)
		e.Line("")
	}
	current, prefix := c.Constants()
	e.Line("/** The version of the contract, or empty if it declares none. */")
	e.Line("export const PROTOCOL_VERSION = %s;\n", quote(current))
	for _, d := range c.Decls {
		scope.Claim(typeName(d), d.Place)
		e.decl(d)
	}
	for _, p := range c.Patterns {
		e.Line("const pattern%s = matching(%s, %s);\n", p.Words.Pascal(), quote(p.Label), quote(p.Source(pattern.Dialect{End: "$", Rune: `\u{%x}`})))
	}
	e.helpers(strings.Replace(runtime, `"{{prefix}}"`, quote(prefix), 1))
	return []byte(e.String()), errs.Err()
}

// helpers appends the runtime less the functions that nothing calls, which noUnusedLocals would refuse.
func (e *emitter) helpers(source string) {
	blocks := strings.Split(strings.TrimSpace(source), "\n\n")
	for size := 0; size != len(blocks); {
		size = len(blocks)
		text := e.String() + strings.Join(blocks, "\n")
		blocks = slices.DeleteFunc(blocks, func(block string) bool {
			_, declaration, private := strings.Cut("\n"+block, "\nfunction ")
			if !private {
				return false
			}
			name := declaration[:strings.IndexAny(declaration, "<(")]
			return strings.Count(text, name) == strings.Count(block, name)
		})
	}
	e.Line("%s", strings.Join(blocks, "\n\n"))
}

func typeName(d *model.Decl) string { return model.Avoid(d.Name, reservedTypes, "Type") }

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
	name := typeName(d)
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
	e.Line("function read%s(value: unknown): %[1]s {", typeName(d))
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
	e.Line("export interface %s {", typeName(d))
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
	e.Line("export type %s =\n  | %s;\n", typeName(d), model.Join(d.Variants, "\n  | ", func(v model.Variant) string { return tsType(v.Type) }))
	e.open(d)
	if d.Tag == "" {
		e.Line("  return chooseVariant<%s>(value, %t, [", typeName(d), d.Exclusive)
		for _, v := range d.Variants {
			e.Line("    %s,", reader(v.Type))
		}
		e.Line("  ]);")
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

func tsType(t model.Type) string {
	var name string
	switch t.Kind {
	case model.Named:
		name = typeName(t.Decl)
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
		Named: func(d *model.Decl) string { return "read" + typeName(d) }, Scalar: scalar, Check: check,
	}.Reader(t)
}

func check(c model.Check) string {
	switch c.Keyword {
	case "pattern":
		return "pattern" + c.Pattern.Words.Pascal()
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
