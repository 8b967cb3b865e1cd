package golang

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/gen/model"
)

func (e *emitter) decl(d *model.Decl) {
	name := typeName(d)
	e.comment(d.Doc)
	switch d.Kind {
	case model.Alias:
		e.Line("type %s = %s\n", name, goType(d.Target))
		e.Line("func read%s(value any) (%[1]s, error) {\nreturn %s(value)\n}\n", name, reader(d.Target))
	case model.Object:
		e.objectType(d)
		e.objectReader(d)
		e.objectWriter(d)
	case model.Enum:
		e.enum(d)
	case model.Union:
		e.union(d)
	}
	if d.Kind != model.Alias {
		e.Line("// UnmarshalJSON decodes as a consumer of the contract.")
		e.Line("func (v *%s) UnmarshalJSON(data []byte) error { return unmarshal(data, v, read%[1]s) }\n", name)
	}
	if d.Entry {
		read := "read" + name
		if d.EntryGate != "" {
			read = fmt.Sprintf("gated(%+q, %s)", d.EntryGate, read)
		}
		e.Line("// %s decodes one message as a consumer of the contract.", e.scope.Claim("Decode"+name, d.Place))
		e.Line("func Decode%s(data []byte) (%[1]s, error) { return decode(data, %s) }\n", name, read)
		e.Line("// %s returns v as one line of JSON, or an error if a consumer would refuse it.", e.scope.Claim("Encode"+name, d.Place))
		e.Line("func Encode%s(v %[1]s) ([]byte, error) { return encode(v, %s) }\n", name, read)
	}
}

// holder returns the Go type of a field and its reader. Nil means absent,
// unless the field can also be null: then Optional tells the two apart.
func holder(f model.Field) (typ, read string) {
	typ, read = goType(f.Type), reader(f.Type)
	switch {
	case f.Required || f.Type.Kind == model.Any:
		return typ, read
	case f.Type.HoldsNull():
		return "Optional[" + typ + "]", "present(" + read + ")"
	case f.Type.Elem != nil:
		return typ, read
	default:
		return "*" + typ, "pointer(" + read + ")"
	}
}

func (e *emitter) objectType(d *model.Decl) {
	e.Line("type %s struct {", typeName(d))
	members := model.NewScope(&e.errs)
	for _, f := range d.Fields {
		if f.Const == nil {
			typ, _ := holder(f)
			e.comment(f.Doc)
			e.Line("%s %s %s", members.Claim(fieldName(f.Words), f.Place), typ, tag(f))
		}
	}
	if d.Extra != nil {
		e.Line("// AdditionalProperties keeps the fields that the contract does not name.")
		e.Line("AdditionalProperties map[string]%s `json:\"-\"`", goType(*d.Extra))
	}
	e.Line("}\n")
}

// tag shows a field's name on the wire to people and to tools. The methods do not need it, so a name that no tag can spell gets none.
func tag(f model.Field) string {
	switch {
	case f.Wire == "" || f.Wire == "-" || strings.ContainsFunc(f.Wire, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune("\"'`,\\", r) }):
		return ""
	case f.Required:
		return "`json:\"" + f.Wire + "\"`"
	default:
		return "`json:\"" + f.Wire + ",omitzero\"`"
	}
}

func (e *emitter) open(d *model.Decl) {
	e.Line("func read%s(value any) (%[1]s, error) {\nvar v %[1]s\no := openObject(value)", typeName(d))
	if d.Gate != nil {
		e.Line("o.gate(%+q, %t)", d.Gate.Wire, d.Gate.Required)
	}
}

func (e *emitter) objectReader(d *model.Decl) {
	e.open(d)
	for _, c := range d.Checks {
		e.Line("o.keep(%s)", check(c))
	}
	for _, f := range d.Fields {
		presence := "optional"
		if f.Required {
			presence = "required"
		}
		if f.Const != nil {
			e.Line("%s(o, %+q, new(struct{}), constant(%s))", presence, f.Wire, literal(*f.Const))
			continue
		}
		_, read := holder(f)
		e.Line("%s(o, %+q, &v.%s, %s)", presence, f.Wire, fieldName(f.Words), read)
	}
	if d.Extra != nil {
		e.Line("remaining(o, &v.AdditionalProperties, %s)", reader(*d.Extra))
	}
	e.Line("return v, o.err\n}\n")
}

func (e *emitter) objectWriter(d *model.Decl) {
	e.Line("// MarshalJSON fills in what the contract fixes, and leaves out absent fields.")
	e.Line("func (v %s) MarshalJSON() ([]byte, error) {\nvar w objectWriter", typeName(d))
	for _, f := range d.Fields {
		value := "v." + fieldName(f.Words)
		switch {
		case f.Const != nil:
			e.Line("w.put(%+q, %s)", f.Wire, literal(*f.Const))
		case f.Required && f.Version:
			e.Line("w.put(%+q, orCurrent(%s))", f.Wire, value)
		case f.Required && !f.Type.Nullable && underlying(f.Type) == model.Array:
			e.Line("w.put(%+q, orEmptyArray(%s))", f.Wire, value)
		case f.Required && !f.Type.Nullable && underlying(f.Type) == model.Map:
			e.Line("w.put(%+q, orEmptyMap(%s))", f.Wire, value)
		case f.Required:
			e.Line("w.put(%+q, %s)", f.Wire, value)
		case f.Type.Nullable || f.Type.Kind == model.Null:
			e.Line("w.putIf(%s.Set, %+q, %[1]s.Value)", value, f.Wire)
		default:
			e.Line("w.putIf(%s != nil, %+q, %[1]s)", value, f.Wire)
		}
	}
	if d.Extra != nil {
		e.Line("putAll(&w, v.AdditionalProperties)")
	}
	e.Line("return w.close()\n}\n")
}

func underlying(t model.Type) model.Kind {
	for t.Kind == model.Named && t.Decl.Kind == model.Alias {
		t = t.Decl.Target
	}
	return t.Kind
}

func (e *emitter) enum(d *model.Decl) {
	name := typeName(d)
	e.Line("type %s string\n\n// The values of %[1]s.\nconst (", name)
	var constants []string
	for _, value := range d.Values {
		constant := name + value.Name
		if e.scope.Taken(constant) {
			constant = name + "Value" + value.Name
		}
		e.Line("%s %s = %+q", e.scope.Claim(constant, d.Place), name, value.Wire)
		constants = append(constants, constant)
	}
	e.Line(")\n\nfunc read%s(value any) (%[1]s, error) {\nreturn asEnum(value,\n%s,\n)\n}\n", name, strings.Join(constants, ",\n"))
}

func variantName(v model.Variant) string { return model.Avoid(v.Name, reservedFields, "Field") }

func (e *emitter) union(d *model.Decl) {
	name := typeName(d)
	if len(d.Doc) > 0 {
		e.Line("//")
	}
	e.Line("// %s is a union: exactly one of its fields is set.\ntype %[1]s struct {", name)
	for _, v := range d.Variants {
		e.Line("%s *%s", variantName(v), goType(v.Type))
	}
	e.Line("}\n")
	if d.Tag == "" {
		e.Line("func read%s(value any) (%[1]s, error) {\nreturn choose(value, %t,", name, d.Exclusive)
		for _, v := range d.Variants {
			e.Line("variant(%s, func(v *%s) %s { return %[3]s{%s: v} }),", reader(v.Type), goType(v.Type), name, variantName(v))
		}
		e.Line(")\n}\n")
	} else {
		e.open(d)
		e.Line("switch tag := o.tag(%+q); tag {", d.Tag)
		for _, v := range d.Variants {
			e.Line("case %s:", model.Join(v.Tags, ", ", strconv.QuoteToASCII))
			e.Line("whole(o, &v.%s, %s)", variantName(v), reader(v.Type))
		}
		e.Line("default:\no.fail(%+q, fault(\"unknown tag %%q\", tag))\n}\nreturn v, o.err\n}\n", d.Tag)
	}
	e.Line("// MarshalJSON writes the variant that is set.")
	e.Line("func (v %s) MarshalJSON() ([]byte, error) {\nreturn marshalVariant(", name)
	for _, v := range d.Variants {
		e.Line("ifSet(v.%s),", variantName(v))
	}
	e.Line(")\n}\n")
}
