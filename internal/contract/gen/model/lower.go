package model

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/syntax"
)

// maxDecls bounds what references into the middle of other schemas can multiply out to.
const maxDecls = 100_000

// Lower turns a schema into declarations.
func Lower(doc *schema.Document, name string, settings Settings) (*Contract, error) {
	naming := cmp.Or(settings.Naming, Stable)
	l := &lowerer{
		contract:  &Contract{Name: name, Version: doc.Version, Doc: describe(doc.Root().Schema), Naming: naming},
		lenient:   settings.Lenient,
		overrides: newOverrides(doc, settings),
		valueDocs: valueDocs(doc),
		decls:     map[*schema.Definition]*Decl{},
		names:     map[string]bool{},
		members:   map[*Decl]*pending{},
		state:     map[*Decl]progress{},
		patterns:  map[string]*Pattern{},
		rules:     newRuleBook(),
		profiles:  newProfiler(),
	}
	definitions := l.nameDefinitions(doc)
	l.homes = variantHomes(definitions)
	if len(definitions) == 0 {
		l.errs.Add(doc.Root().Place, "the schema has no definitions and its root constrains nothing, so there is nothing to generate")
	}
	if len(settings.Roots) > 0 {
		definitions = l.findRoots(doc, settings.Roots)
	}
	for _, def := range definitions {
		l.definition(def)
	}
	for i := 0; i < len(l.queue) && i < maxDecls; i++ {
		l.fill(l.queue[i])
	}
	l.finish()
	return l.contract, l.errs.Err()
}

type lowerer struct {
	contract  *Contract
	lenient   bool
	overrides *overrides
	valueDocs map[*syntax.Value][]string
	errs      schema.Errors
	decls     map[*schema.Definition]*Decl
	names     map[string]bool // of the definitions
	state     map[*Decl]progress
	queue     []*pending
	members   map[*Decl]*pending
	homes     map[*schema.Schema]*schema.Definition // see variantHomes
	patterns  map[string]*Pattern                   // by label
	rules     *ruleBook
	profiles  *profiler
}

// nameDefinitions gives each definition an empty declaration. Those that no root reaches
// are named too, so that the choice of roots renames nothing.
func (l *lowerer) nameDefinitions(doc *schema.Document) []*schema.Definition {
	var definitions []*schema.Definition
	for _, def := range doc.Definitions {
		switch {
		case def == doc.Root():
		case def.Grouped && l.contract.Naming == Positional && !doc.DescribesAPI:
			l.standInForGroup(def)
		default:
			definitions = append(definitions, def)
		}
	}
	// The root comes last, to take a name that no definition wants.
	if !doc.Root().Unconstrained() {
		definitions = append(definitions, doc.Root())
	}
	for _, def := range definitions {
		d := &Decl{Name: l.definitionName(def), Place: def.Place, Doc: describe(def.Schema), Entry: true, origin: def.Name}
		// Nested definitions and those of other files had namespaces of their own, so a clash is not their author's fault.
		d.given = def != doc.Root() && !strings.Contains(def.Short, ".") && def.Place.Span.Path() == l.overrides.mainFile
		l.rename(d, def.Name, def.Short, l.overrides.pointer(def.Place))
		l.decls[def] = d
		l.names[d.Name] = true
	}
	return definitions
}

// standInForGroup declares the group around a definition as raw JSON, which is all that positional
// naming makes of a group. Each use of the definition then gets a type of its own.
func (l *lowerer) standInForGroup(def *schema.Definition) {
	group, _, _ := strings.Cut(def.Name, ".")
	name := Split(group).Pascal()
	if group == def.Name || l.names[name] {
		return
	}
	l.names[name] = true
	l.contract.Decls = append(l.contract.Decls, &Decl{Name: name, Place: def.Place, Entry: true, Target: Type{Kind: Any}})
	l.contract.Outdated = append(l.contract.Outdated, name)
}

// rename gives a declaration the name that the settings have for it, if they have one.
func (l *lowerer) rename(d *Decl, keys ...string) {
	d.aliases = slices.Concat(keys, []string{d.Name})
	if name := l.overrides.name(d.aliases...); name != "" {
		d.Name, d.given = Split(name).Pascal(), true
		d.aliases = append(d.aliases, d.Name)
	}
}

func (l *lowerer) findRoots(doc *schema.Document, names []string) []*schema.Definition {
	var roots []*schema.Definition
	for _, name := range names {
		def := doc.Find(name)
		if l.decls[def] != nil {
			roots = append(roots, def)
			continue
		}
		err := fmt.Errorf("the root %q is not a definition of the schema%s", name, doc.Suggest(name))
		l.contract.Unmatched = append(l.contract.Unmatched, err)
	}
	return roots
}

// finish puts the contract in an order that owes nothing to the schema's, and checks it as a whole.
func (l *lowerer) finish() {
	c := l.contract
	slices.SortStableFunc(c.Decls, func(a, b *Decl) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.origin, b.origin)) })
	c.Patterns = slices.SortedFunc(maps.Values(l.patterns), func(a, b *Pattern) int { return slices.Compare(a.Words, b.Words) })
	c.Rules = l.rules.sorted()
	c.Unmatched = append(c.Unmatched, l.overrides.unmatched()...)
	slices.Sort(c.Outdated)
	slices.SortStableFunc(c.Warnings, func(a, b schema.Warning) int { return a.Place.Span.Start - b.Place.Span.Start })

	l.refuseEndless()
	given := newScope(&l.errs)
	for _, d := range c.Decls {
		if d.given {
			given.claim(d.Name, d.Place)
		}
	}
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

	filled   bool
	variants map[*schema.Schema]*Variant // of a union, by what each was lowered from
}

// site is where a type is used, which gives a name to one that has none.
type site struct {
	definition string   // the name of the definition around it
	trail      string   // the fields on the way from there
	origin     string   // the same, with slashes between the steps
	parent     *pending // the declaration around it
	lists      int      // the arrays and maps since then
}

func (s site) into(step string) site {
	s.trail += step
	s.origin += "/" + step
	return s
}

func (l *lowerer) definitionName(def *schema.Definition) string {
	if def.Name != schema.RootName || def.Note(schema.NameKeyword) != nil {
		return nameWords(def.Schema, def.Short).Pascal()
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

// nameWords returns the name that the schema asks for with its keyword, or else the given one.
func nameWords(s *schema.Schema, name string) Words {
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

// definition returns the declaration for a definition, and lowers it the first time.
func (l *lowerer) definition(def *schema.Definition) *Decl {
	d := l.decls[def]
	if l.state[d] != untouched {
		return d
	}
	l.state[d] = underWay
	l.contract.Decls = append(l.contract.Decls, d)
	raw := l.overrides.isRaw(d.aliases...)
	if def.EntryGate != nil && !raw {
		d.EntryGate = def.EntryGate.Name
	}
	at := site{definition: d.Name, origin: d.origin}
	nominal := l.decls[def.Ref] == nil && nominalKind(def.Shape) != Alias
	switch {
	case raw:
		d.Target = Type{Kind: Any}
	case nominal && !def.AllowsNull():
		l.enqueue(d, def.Schema, at)
	case nominal:
		d.Target = l.typeOf(def.Schema, at.into("Value"))
		if value := d.Target.Decl; value != nil {
			value.aliases = append(value.aliases, d.aliases...) // its members are the definition's
		}
	default:
		d.Target = l.typeOf(def.Schema, at)
	}
	l.state[d] = finished
	return d
}

// nominalKind returns the kind of declaration that a shape needs, or Alias if it needs none.
func nominalKind(s *schema.Shape) DeclKind {
	listsScalars := s.Enum != nil && s.Types&(schema.Array|schema.Object) == 0 && !needsRule(s)
	switch {
	case s.Variants != nil || listsScalars && len(s.Types.Each()) > 1:
		return Union
	case listsScalars && s.Types == schema.String:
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
	p.site = site{definition: at.definition, trail: at.trail, origin: at.origin, parent: p}
	l.queue = append(l.queue, p)
	l.members[d] = p
	if len(l.queue) == maxDecls {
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
	d := &Decl{Name: l.inlineName(at), Place: s.Place, origin: at.origin}
	l.rename(d)
	if d.given {
		at.definition, at.trail = d.Name, "" // the types inside it follow the new name
	}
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
