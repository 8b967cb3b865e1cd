package model

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/schema"
)

// maxDecls bounds what references into the middle of other schemas can multiply out to.
const maxDecls = 100_000

// Lower turns a schema into declarations. A lenient contract keeps the unknown fields of every object.
func Lower(doc *schema.Document, name string, lenient bool) (*Contract, error) {
	l := &lowerer{
		contract: &Contract{Name: name, Version: doc.Version, Doc: describe(doc.Root().Schema)}, lenient: lenient,
		decls: map[*schema.Definition]*Decl{}, names: map[string]bool{}, state: map[*Decl]progress{}, patterns: map[string]*Pattern{},
	}
	// The root comes last, to take a name that no definition wants.
	definitions := slices.DeleteFunc(slices.Clone(doc.Definitions), func(def *schema.Definition) bool { return def == doc.Root() })
	if !doc.Root().Unconstrained() {
		definitions = append(definitions, doc.Root())
	}
	if len(definitions) == 0 {
		l.errs.Add(doc.Root().Place, "the schema has no definitions and its root constrains nothing, so there is nothing to generate")
	}
	for _, def := range definitions {
		l.decls[def] = &Decl{Name: l.definitionName(def), Place: def.Place, Doc: describe(def.Schema), Entry: true}
		if def.EntryGate != nil {
			l.decls[def].EntryGate = def.EntryGate.Name
		}
		l.names[l.decls[def].Name] = true
		l.contract.Decls = append(l.contract.Decls, l.decls[def])
	}
	for _, def := range definitions {
		l.definition(def)
	}
	for i := 0; i < len(l.queue) && i < maxDecls; i++ {
		l.fill(l.queue[i])
	}
	l.refuseEndless()
	slices.SortStableFunc(l.contract.Decls, func(a, b *Decl) int { return cmp.Compare(a.Name, b.Name) })
	l.contract.Patterns = slices.SortedFunc(maps.Values(l.patterns), func(a, b *Pattern) int { return slices.Compare(a.Words, b.Words) })
	return l.contract, l.errs.Err()
}

type lowerer struct {
	contract *Contract
	lenient  bool
	errs     schema.Errors
	decls    map[*schema.Definition]*Decl
	names    map[string]bool // of the definitions
	state    map[*Decl]progress
	queue    []*pending
	patterns map[string]*Pattern
}

type progress int

const (
	untouched progress = iota
	underWay
	finished
)

// pending is an object, enum or union whose name is known and whose members are not yet.
type pending struct {
	decl   *Decl
	schema *schema.Schema
	site   site // for its members
	outer  *pending
}

// site is where a type is used, which gives a name to one that has none.
type site struct {
	definition string   // the name of the definition around it
	trail      string   // the fields on the way from there
	parent     *pending // the declaration around it
	lists      int      // the arrays and maps since then
}

func (s site) into(step string) site {
	s.trail += step
	return s
}

func (l *lowerer) definitionName(def *schema.Definition) string {
	if def.Name != schema.RootName || def.Note(schema.NameKeyword) != nil {
		return words(def.Schema, def.Name).Pascal()
	}
	// A title with a version in it would rename the type at every release.
	name := "Root"
	if title := def.Note("title").Str(); title != "" && !strings.Contains(title, ".") {
		name = Split(title).Pascal()
	}
	if l.names[name] {
		return name + "Root"
	}
	return name
}

func words(s *schema.Schema, name string) Words {
	return Split(cmp.Or(s.Note(schema.NameKeyword).Str(), name))
}

// inlineName joins a definition's name and the trail. Where a longer definition
// could arrive at the same name by a trail of its own, it turns them round.
func (l *lowerer) inlineName(at site) string {
	name := at.definition + at.trail
	for end := len(at.definition) + 1; end <= len(name); end++ {
		if (end == len(name) || isUpper(name[end])) && l.names[name[:end]] {
			return at.trail + "Of" + at.definition
		}
	}
	return name
}

func describe(s *schema.Schema) []string {
	lines := docLines(s.Note("description").Str())
	if value := s.Note("default"); value != nil {
		lines = append(lines, docLines("When absent it means "+schema.Canonical(value)+".")...)
	}
	return lines
}

func (l *lowerer) definition(def *schema.Definition) *Decl {
	d := l.decls[def]
	if l.state[d] != untouched {
		return d
	}
	l.state[d] = underWay
	at := site{definition: d.Name}
	switch nominal := def.Ref == nil && nominalKind(def.Shape) != Alias; {
	case nominal && !def.AllowsNull():
		l.enqueue(d, def.Schema, at)
	case nominal:
		d.Target = l.typeOf(def.Schema, at.into("Value"))
	default:
		d.Target = l.typeOf(def.Schema, at)
	}
	l.state[d] = finished
	return d
}

// nominalKind returns the kind of declaration that a shape needs, or Alias if it needs none.
func nominalKind(s *schema.Shape) DeclKind {
	switch {
	case s.Variants != nil || s.Enum != nil && len(s.Types.Each()) > 1:
		return Union
	case s.Enum != nil && s.Types == schema.String:
		return Enum
	case s.Enum == nil && s.Implied() == schema.Object && (len(s.Fields) > 0 || !s.Open()):
		return Object
	default:
		return Alias
	}
}

func (l *lowerer) enqueue(d *Decl, s *schema.Schema, at site) {
	d.Kind = nominalKind(s.Shape)
	p := &pending{decl: d, schema: s, outer: at.parent}
	p.site = site{definition: at.definition, trail: at.trail, parent: p}
	if l.queue = append(l.queue, p); len(l.queue) == maxDecls {
		l.errs.Add(s.Place, "the schema needs more than the limit of %d types", maxDecls)
	}
}

// declare returns the declaration for a schema that has no name of its own.
func (l *lowerer) declare(s *schema.Schema, at site) *Decl {
	for p := at.parent; p != nil; p = p.outer {
		if p.schema.Shape == s.Shape {
			return p.decl
		}
	}
	d := &Decl{Name: l.inlineName(at), Place: s.Place}
	l.contract.Decls = append(l.contract.Decls, d)
	l.enqueue(d, s, at)
	return d
}

// refuseEndless reports an object of which every value would have to hold another.
func (l *lowerer) refuseEndless() {
	always := func(_ *Decl, t Type, required bool) bool { return required && !t.Nullable && t.Elem == nil }
	for _, d := range l.contract.Decls {
		if d.Kind == Object && d.Reaches(d, always) {
			l.errs.Add(d.Place, "requires itself, so no value of it can end")
		}
	}
}
