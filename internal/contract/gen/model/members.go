package model

import (
	"strings"

	"github.com/plugfest/plugfest/internal/contract/choice"
	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/syntax"
)

func (l *lowerer) fill(p *pending) {
	if p.filled {
		return
	}
	p.filled = true
	if gate := p.schema.Gate; gate != nil {
		p.decl.Gate = &Field{Wire: gate.Name, Required: gate.Required}
	}
	switch p.decl.Kind {
	case Object:
		l.fillObject(p)
	case Enum:
		l.fillEnum(p)
	default:
		l.fillUnion(p)
	}
}

func (l *lowerer) fillObject(p *pending) {
	s := p.schema
	p.decl.Checks = l.checks(s, p.site)
	for _, f := range s.Fields {
		p.decl.Fields = append(p.decl.Fields, l.field(p, f))
	}
	if s.Open() || l.lenient || choice.DescribesMore(s.Shape) {
		p.decl.Extra = l.element(entriesOf(s.Shape), p.site.into("Entry"))
	}
}

func (l *lowerer) field(p *pending, f schema.Field) Field {
	keys := append(l.overrides.fieldKeys(f), memberKeys(p.decl, f.Name)...)
	field := Field{Wire: f.Name, Words: nameWords(f.Schema, f.Name), Place: f.Place, Doc: describe(f.Schema), Required: f.Required}
	if name := l.overrides.name(keys...); name != "" {
		field.Words = Split(name)
	}
	gate := p.schema.Gate
	field.Version = gate != nil && gate.Name == f.Name
	isConstant := (f.Required || f.IsTag) && len(f.Enum) == 1 && !f.Nullable &&
		f.Types&(schema.Array|schema.Object) == 0 && !needsRule(f.Shape)

	switch {
	case field.Version && f.Pinned:
		field.Type = Type{Kind: String} // the gate takes the constant's place
	case !field.Version && l.overrides.isRaw(keys...):
		field.Type = Type{Kind: Any}
	case f.Required && f.Types == 0 && f.Nullable:
		field.Type, field.Const = Type{Kind: Null}, &Literal{Null, "null"}
	case isConstant:
		only := literalOf(f.Enum[0])
		field.Type, field.Const = l.structural(f.Schema, p.site), &only
	default:
		field.Type = l.typeOf(f.Schema, p.site.into(field.Words.Pascal()))
	}
	return field
}

func (l *lowerer) fillEnum(p *pending) {
	values := make([]EnumValue, len(p.schema.Enum))
	uses := map[string]int{}
	for i, v := range p.schema.Enum {
		values[i] = EnumValue{Wire: v.Text, Name: valueName(v.Text)}
		if name := l.overrides.name(memberKeys(p.decl, v.Text)...); name != "" {
			values[i].Name = Split(name).Pascal()
		}
		if len(values) > 1 { // the description of a lone value is the enum's own
			values[i].Doc = l.valueDocs[v]
		}
		uses[values[i].Name]++
	}
	for i, v := range values {
		if uses[v.Name] > 1 {
			values[i].Name += digest(v.Wire)
		}
	}
	p.decl.Values = values
}

// valueDocs returns the description of each constant that stands alone in its schema,
// which is how a union of constants documents them one by one.
func valueDocs(doc *schema.Document) map[*syntax.Value][]string {
	docs := map[*syntax.Value][]string{}
	for _, file := range doc.Files {
		file.Walk(func(node *syntax.Value) {
			only := node.Get("const")
			if listed := node.Get("enum"); listed.Is(syntax.Array) && len(listed.Items) == 1 {
				only = listed.Items[0]
			}
			description := strings.TrimSpace(node.Get("description").Str())
			if only != nil && description != "" {
				docs[only] = docLines(description)
			}
		})
	}
	return docs
}
