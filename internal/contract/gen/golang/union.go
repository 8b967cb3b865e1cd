package golang

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/gen/model"
)

func (e *emitter) unionType(d *model.Decl) {
	if len(d.Doc) > 0 {
		e.Line("//")
	}
	e.Line("// %s is a union: exactly one of its fields is set.\ntype %[1]s struct {", d.Name)
	for _, v := range d.Variants {
		e.comment(v.Doc)
		e.Line("%s *%s", v.Name, goType(v.Type))
	}
	e.Line("}\n")
}

func (e *emitter) unionReader(d *model.Decl) {
	if d.Tag == "" {
		e.untaggedReader(d)
		return
	}
	e.openReader(d)
	e.Line("switch tag := o.tag(%+q); tag {", d.Tag)
	for _, v := range d.Variants {
		e.Line("case %s:", quoteAll(v.Tags))
		e.Line("whole(o, &v.%s, %s)", v.Name, reader(v.Type))
	}
	e.Line("default:\no.fail(%+q, fault(\"unknown tag %%q\", tag))\n}\nreturn v, o.err\n}\n", d.Tag)
}

func (e *emitter) untaggedReader(d *model.Decl) {
	e.Line("var variantsOf%s = &wireUnion{", d.Name)
	if d.PartialTag != "" {
		e.Line("tag: %+q,", d.PartialTag)
	}
	if d.Exclusive {
		e.Line("exclusive: true,")
	}
	e.Line("variants: []wireVariant{")
	for _, v := range d.Trials {
		parts := []string{fmt.Sprintf("name: %q", v.Name)}
		if v.Tags != nil {
			parts = append(parts, "tags: []string{"+quoteAll(v.Tags)+"}")
		}
		if v.Fields != nil {
			parts = append(parts, "fields: []string{"+quoteAll(v.Fields)+"}")
		}
		e.Line("{%s},", strings.Join(parts, ", "))
	}
	e.Line("},\n}\n")

	e.Line("func read%s(value *wireValue) (%[1]s, error) {", d.Name)
	e.Line("return choose(value, variantsOf%s, write%[1]s, func(variant string) (v %[1]s, err error) {\nswitch variant {", d.Name)
	for _, v := range d.Variants {
		e.Line("case %q:\nv.%[1]s, err = pointer(%s)(value)", v.Name, reader(v.Type))
	}
	e.Line("}\nreturn v, err\n})\n}\n")
}

func (e *emitter) unionWriter(d *model.Decl) {
	e.Line("func write%s(w *wireWriter, v %[1]s) {", d.Name)
	if needsReadingBack(d) {
		e.Line("w.inDoubt = true // only a consumer can tell whether it would pick a variant")
	}
	isSet := model.Join(d.Variants, "", func(v *model.Variant) string { return "v." + v.Name + " != nil,\n" })
	e.Line("w.expectOne(\n%s)\nswitch {", isSet)
	for _, v := range d.Variants {
		e.Line("case v.%s != nil:\n%s(w, *v.%[1]s)", v.Name, writer(v.Type))
	}
	e.Line("}\n}\n")
}

// needsReadingBack reports whether a union could refuse a value that is sound as the variant it was written as.
func needsReadingBack(d *model.Decl) bool {
	return d.Exclusive || slices.ContainsFunc(d.Variants, func(v *model.Variant) bool {
		return v.Tags != nil && !fixesTag(v, cmp.Or(d.Tag, d.PartialTag))
	})
}

// fixesTag reports whether a variant's own type allows no tag but those that pick it.
func fixesTag(v *model.Variant, tag string) bool {
	if v.Type.Kind != model.Named {
		return false
	}
	return slices.ContainsFunc(v.Type.Decl.Fields, func(f model.Field) bool {
		listed := f.Type.Kind == model.Named && len(f.Type.Decl.Values) == len(v.Tags)
		return f.Wire == tag && (f.Const != nil || listed)
	})
}
