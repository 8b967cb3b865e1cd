package typescript

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/gen/model"
)

func (e *emitter) decl(d *model.Decl) {
	name := d.Name
	e.comment("", d.Doc)
	switch d.Kind {
	case model.Alias:
		e.Line("export type %s = %s;\n", name, tsType(d.Target))
		e.openReader(d)
		e.Line("  return %s(value);", reader(d.Target))
	case model.Object:
		e.object(d)
	case model.Enum:
		wire := func(v model.EnumValue) string { return quote(v.Wire) }
		e.Line("export type %s = %s;\n", name, model.Join(d.Values, " | ", wire))
		e.openReader(d)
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

func (e *emitter) openReader(d *model.Decl) {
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
	e.openReader(d)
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
	e.openReader(d)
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
	if d.PartialTag != "" {
		e.Line("    tag: %s,", quote(d.PartialTag))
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
