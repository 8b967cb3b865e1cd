package golang

import (
	"strconv"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/gen/model"
)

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
	e.Line("type %s struct {", d.Name)
	for _, f := range d.Fields {
		if f.Const == nil {
			typ, _ := holder(f)
			e.comment(f.Doc)
			e.Line("%s %s %s", f.Name, typ, tag(f))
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
	unspellable := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune("\"'`,\\", r) }
	switch {
	case f.Wire == "" || f.Wire == "-" || strings.ContainsFunc(f.Wire, unspellable):
		return ""
	case f.Required:
		return "`json:\"" + f.Wire + "\"`"
	default:
		return "`json:\"" + f.Wire + ",omitzero\"`"
	}
}

// namedFields returns the names of an object's fields as the last arguments of a call.
func namedFields(d *model.Decl) string {
	return model.Join(d.Fields, "", func(f model.Field) string { return ", " + strconv.QuoteToASCII(f.Wire) })
}

func (e *emitter) objectReader(d *model.Decl) {
	e.openReader(d)
	for _, c := range d.Checks {
		e.Line("o.keep(%s)", check(c))
	}
	// The constants come first, as they are the quickest way to refuse the wrong variant of a union.
	for _, f := range d.Fields {
		if f.Const != nil {
			e.Line("o.constant(%+q, %t, %s)", f.Wire, f.Required, literal(*f.Const))
		}
	}
	for _, f := range d.Fields {
		_, read := holder(f)
		switch {
		case f.Const != nil:
		case f.Required:
			e.Line("required(o, %+q, &v.%s, %s)", f.Wire, f.Name, read)
		default:
			e.Line("optional(o, %+q, &v.%s, %s)", f.Wire, f.Name, read)
		}
	}
	if d.Extra != nil {
		e.Line("remaining(o, &v.AdditionalProperties, %s%s)", reader(*d.Extra), namedFields(d))
	}
	e.Line("return v, o.err\n}\n")
}

func (e *emitter) objectWriter(d *model.Decl) {
	e.Line("func write%s(w *wireWriter, v %[1]s) {", d.Name)
	if len(d.Checks) > 0 {
		e.Line("start := w.open('{')")
	} else {
		e.Line("w.open('{')")
	}
	for _, f := range d.Fields {
		e.fieldWriter(f)
	}
	if d.Extra != nil {
		e.Line("putRemaining(w, v.AdditionalProperties, %s%s)", writer(*d.Extra), namedFields(d))
	}
	e.Line("w.close('}')")
	if len(d.Checks) > 0 {
		e.Line("w.check(start, %s)", model.Join(d.Checks, ", ", check))
	}
	e.Line("}\n")
}

func (e *emitter) fieldWriter(f model.Field) {
	value, write := "v."+f.Name, writer(f.Type)
	if f.Version {
		write = "putChecked(" + write + ", compatibleVersion)"
	}
	switch {
	case f.Const != nil:
		e.Line("w.constant(%+q, %s)", f.Wire, literal(*f.Const))
	case f.Required && f.Version && !f.Type.Nullable:
		e.Line("putField(w, %+q, orCurrent(%s), %s)", f.Wire, value, write)
	case f.Required:
		e.Line("putField(w, %+q, %s, %s)", f.Wire, value, write)
	case f.Type.Nullable || f.Type.Kind == model.Null:
		e.Line("putFieldIf(w, %s.Set, %+q, %[1]s.Value, %[3]s)", value, f.Wire, write)
	case f.Type.Kind == model.Any || f.Type.Elem != nil:
		e.Line("putFieldIf(w, %s != nil, %+q, %[1]s, %[3]s)", value, f.Wire, write)
	default:
		e.Line("putOptional(w, %+q, %s, %s)", f.Wire, value, write)
	}
}
