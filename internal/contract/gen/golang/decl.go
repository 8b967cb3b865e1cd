package golang

import (
	"fmt"
	"strconv"

	"github.com/plugfest/plugfest/internal/contract/gen/model"
)

// decl writes a type, then what its users call, then its reader and its writer.
func (e *emitter) decl(d *model.Decl) {
	e.comment(d.DocWithConstants())
	switch d.Kind {
	case model.Alias:
		e.Line("type %s = %s\n", d.Name, goType(d.Target))
		e.exported(d)
		e.Line("func read%s(value *wireValue) (%[1]s, error) {\nreturn %s(value)\n}\n", d.Name, reader(d.Target))
		e.Line("func write%s(w *wireWriter, v %[1]s) {\n%s(w, v)\n}\n", d.Name, writer(d.Target))
	case model.Object:
		e.objectType(d)
		e.exported(d)
		e.objectReader(d)
		e.objectWriter(d)
	case model.Enum:
		e.enumType(d)
		e.exported(d)
		e.Line("func read%s(value *wireValue) (%[1]s, error) { return asEnum(value, valuesOf%[1]s) }\n", d.Name)
		e.Line("func write%s(w *wireWriter, v %[1]s) { putEnum(w, v, valuesOf%[1]s) }\n", d.Name)
	case model.Union:
		e.unionType(d)
		e.exported(d)
		e.unionReader(d)
		e.unionWriter(d)
	}
}

func (e *emitter) exported(d *model.Decl) {
	if d.Entry {
		read, write := "read"+d.Name, "write"+d.Name
		if d.EntryGate != "" {
			read, write = fmt.Sprintf("gated(%+q, %s)", d.EntryGate, read), "putInDoubt("+write+")"
		}
		e.Line("// Decode%s decodes one message as a consumer of the contract.", d.Name)
		e.Line("func Decode%s(data []byte) (%[1]s, error) {\nreturn decode(data, %s)\n}\n", d.Name, read)
		e.Line("// Encode%s returns v as one line of JSON, or an error if a consumer would refuse it.", d.Name)
		e.Line("func Encode%s(v %[1]s) ([]byte, error) {\nreturn encode(v, %s, %s)\n}\n", d.Name, write, read)
	}
	if d.Kind == model.Alias {
		return
	}
	e.Line("// UnmarshalJSON decodes as a consumer of the contract.")
	e.Line("func (v *%s) UnmarshalJSON(data []byte) error {\nreturn unmarshal(data, v, read%[1]s)\n}\n", d.Name)
	switch d.Kind {
	case model.Object:
		e.Line("// MarshalJSON fills in what the contract fixes, and leaves out absent fields.")
	case model.Union:
		e.Line("// MarshalJSON writes the variant that is set.")
	default:
		return
	}
	e.Line("func (v %s) MarshalJSON() ([]byte, error) {\nreturn marshal(v, write%[1]s)\n}\n", d.Name)
}

func (e *emitter) enumType(d *model.Decl) {
	e.Line("type %s string\n\n// The values of %[1]s.\nconst (", d.Name)
	constants := make([]string, len(d.Values))
	for i, value := range d.Values {
		prefix := d.Name
		for e.taken[prefix+value.Name] {
			prefix += "Value"
		}
		constants[i] = prefix + value.Name
		e.taken[constants[i]] = true
		e.comment(value.Doc)
		e.Line("%s %s = %+q", constants[i], d.Name, value.Wire)
	}
	e.Line(")\n\nvar valuesOf%s = []%[1]s{", d.Name)
	for _, constant := range constants {
		e.Line("%s,", constant)
	}
	e.Line("}\n")
}

// openReader starts the reader of a type that is a JSON object.
func (e *emitter) openReader(d *model.Decl) {
	e.Line("func read%s(value *wireValue) (%[1]s, error) {\nvar v %[1]s\no := openObject(value)", d.Name)
	if d.Gate != nil {
		e.Line("o.gate(%+q, %t)", d.Gate.Wire, d.Gate.Required)
	}
}

func quoteAll(texts []string) string { return model.Join(texts, ", ", strconv.QuoteToASCII) }
