package python

import (
	"fmt"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/gen/model"
)

func (e *emitter) class(d *model.Decl) {
	e.Line("\n\nclass %s(_Message):", d.Name)
	if len(d.Doc) > 0 {
		e.docstring("    ", d.Doc)
		e.Line("")
	}
	e.Line("    _wire: ClassVar[_Wire] = _Wire(%s)", wireArguments(d))
	for _, f := range d.Fields {
		name := f.Name
		typ, initial := e.holder(f)
		if name != f.Wire {
			if initial != "" {
				initial = "default=" + initial + ", "
			}
			// Plain alias= would make type checkers demand the wire's name from producers.
			initial = fmt.Sprintf("Field(%svalidation_alias=%s, serialization_alias=%[2]s)", initial, quote(f.Wire))
		}
		e.Line("    %s: %s", name, strings.TrimSuffix(typ+" = "+initial, " = "))
		e.docstring("    ", f.Doc)
	}
	if d.Extra != nil {
		e.Line("    additional_properties: dict[str, %s] = Field(default_factory=lambda: {}, validation_alias=_REST)",
			e.annotation(*d.Extra))
		e.docstring("    ", []string{"The fields that the contract does not name."})
	}
}

// wireArguments lists what the wire demands beyond the annotations, which serve producers.
func wireArguments(d *model.Decl) string {
	var rules, filled, notNull []string
	if d.Gate != nil {
		rules = append(rules, "gate="+quote(d.Gate.Wire))
	}
	for _, f := range d.Fields {
		if f.Required && (f.Const != nil || f.Version) {
			filled = append(filled, f.Wire)
		} else if !f.Required && f.Const == nil && !f.Type.HoldsNull() {
			notNull = append(notNull, f.Wire)
		}
	}
	if len(filled) > 0 {
		rules = append(rules, "required=["+model.Join(filled, ", ", quote)+"]")
	}
	if len(notNull) > 0 {
		rules = append(rules, "not_null=["+model.Join(notNull, ", ", quote)+"]")
	}
	if len(d.Checks) > 0 {
		rules = append(rules, "limits=["+model.Join(d.Checks, ", ", check)+"]")
	}
	return strings.Join(rules, ", ")
}

// holder returns a field's annotation and its default, if it has one.
func (e *emitter) holder(f model.Field) (typ, initial string) {
	typ = e.annotation(f.Type)
	switch {
	case f.Const != nil && f.Const.Kind == model.String:
		return "Literal[" + literal(*f.Const) + "]", literal(*f.Const)
	case f.Const != nil:
		return typ, literal(*f.Const) // Literal would take 1 for True, and has no floats
	case f.Required && f.Version:
		return typ, "PROTOCOL_VERSION"
	case f.Required:
		return typ, ""
	case f.Type.HoldsNull():
		return typ, "None"
	default:
		return typ + " | None", "None"
	}
}

// alias writes a declaration that is not a class, after those that it names.
func (e *emitter) alias(d *model.Decl) {
	if d.Kind == model.Object || e.started[d] {
		return
	}
	e.started[d] = true
	for t := range d.Types {
		for t.Elem != nil {
			t = *t.Elem
		}
		if t.Kind == model.Named {
			e.alias(t.Decl)
		}
	}
	value := e.aliasValue(d)
	if d.Reaches(d, func(owner *model.Decl, _ model.Type, _ bool) bool { return owner.Kind != model.Object }) {
		// Pydantic needs a recursive alias to be a TypeAliasType, and mypy cannot follow one.
		value = strings.ReplaceAll(value, "\n", "\n    ")
		e.Line("\n\nif TYPE_CHECKING:\n    %s: TypeAlias = %s", d.Name, value)
		e.docstring("    ", d.Doc)
		e.Line("else:\n    %s = TypeAliasType(%[1]q, %s)", d.Name, value)
	} else {
		e.Line("\n\n%s: TypeAlias = %s", d.Name, value)
		e.docstring("", d.Doc)
	}
	e.defined[d] = true
}

func (e *emitter) aliasValue(d *model.Decl) string {
	switch d.Kind {
	case model.Enum:
		return "Literal[" + model.Join(d.Values, ", ", func(v model.EnumValue) string { return quote(v.Wire) }) + "]"
	case model.Union:
		variants := model.Join(d.Variants, ", ", func(v *model.Variant) string { return e.annotation(v.Type) })
		return "Annotated[\n    Union[" + variants + "],\n    " + e.chooser(d) + ",\n]"
	default:
		return e.annotation(d.Target)
	}
}

// trials returns the validator of a union that has no tag.
func (e *emitter) trials(d *model.Decl) string {
	var w model.Writer
	w.Line("_untagged(\n        lambda: [")
	e.inLambda = true
	for _, v := range d.Trials {
		arguments := []string{e.annotation(v.Type)}
		if v.Tags != nil {
			arguments = append(arguments, "tags=["+model.Join(v.Tags, ", ", quote)+"]")
		}
		if v.Fields != nil {
			arguments = append(arguments, "fields=["+model.Join(v.Fields, ", ", quote)+"]")
		}
		w.Line("            _Variant(%s),", strings.Join(arguments, ", "))
	}
	e.inLambda = false
	w.Line("        ],")
	if d.PartialTag != "" {
		w.Line("        tag=%s,", quote(d.PartialTag))
	}
	if d.Exclusive {
		w.Line("        exclusive=True,")
	}
	return w.String() + "    )"
}

func (e *emitter) chooser(d *model.Decl) string {
	if d.Tag == "" {
		return e.trials(d)
	}
	var choices []string
	for _, v := range d.Variants {
		for _, tag := range v.Tags {
			choices = append(choices, quote(tag)+": "+v.Type.Decl.Name)
		}
	}
	gate := ""
	if d.Gate != nil {
		gate = ", gate=" + quote(d.Gate.Wire)
	}
	return fmt.Sprintf("_tagged(%s, {%s}%s)", quote(d.Tag), strings.Join(choices, ", "), gate)
}
