package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/schema"
)

// Spelling is what one language demands of names. Spaces separate the reserved words.
type Spelling struct {
	ReservedTypes string
	// Derived returns the other names that a type takes up, such as its decoder's. It may be nil.
	Derived func(d *Decl, name string) []string

	// Field spells a field's name. It is nil in a language that uses the names on the wire.
	Field          func(Words) string
	HidesConstants bool // a field with only one value is no member

	Fields, Variants, Values Reserved
}

// Reserved lists the names that a member cannot have, and the suffix that makes them usable.
type Reserved struct{ Words, Suffix string }

// Spell gives every type and member its final name in one language, and returns the top-level names that are taken.
// A name that was made up or changed here yields to one that a person chose, so only two of those can clash.
func (c *Contract) Spell(s Spelling) (map[string]bool, error) {
	var errs schema.Errors
	for _, d := range c.Decls {
		if s.Field != nil {
			s.spellFields(d, &errs)
		}
		var variants, values []*string
		for _, v := range d.Variants {
			variants = append(variants, &v.Name)
		}
		for i := range d.Values {
			values = append(values, &d.Values[i].Name)
		}
		s.Variants.escape(variants)
		s.Values.escape(values)
	}
	return s.spellTypes(c.Decls), errs.Err()
}

func (s Spelling) spellTypes(decls []*Decl) map[string]bool {
	taken := map[string]bool{}
	for word := range strings.FieldsSeq(s.ReservedTypes) {
		taken[word] = true
	}
	claim := func(d *Decl, name string) bool {
		wanted := []string{name}
		if s.Derived != nil {
			wanted = append(wanted, s.Derived(d, name)...)
		}
		if slices.ContainsFunc(wanted, func(name string) bool { return taken[name] }) {
			return false
		}
		for _, name := range wanted {
			taken[name] = true
		}
		d.Name = name
		return true
	}

	byPrecedence := slices.Clone(decls)
	slices.SortStableFunc(byPrecedence, func(a, b *Decl) int {
		// A derived name is the longer one, so Note keeps its name and its DecodeNote before a type called DecodeNote.
		return cmp.Or(b.precedence()-a.precedence(), len(a.Name)-len(b.Name))
	})
	var displaced []*Decl
	for _, d := range byPrecedence {
		if !claim(d, d.Name) {
			displaced = append(displaced, d)
		}
	}
	for _, d := range displaced {
		name := d.Name
		for !claim(d, name+"Type") && !claim(d, name+"Def") {
			name += "Def"
		}
	}
	return taken
}

// precedence says which of two types keeps a name that both want: the higher.
func (d *Decl) precedence() int {
	switch {
	case d.given:
		return 2
	case d.Entry:
		return 1
	default:
		return 0
	}
}

func (s Spelling) spellFields(d *Decl, errs *schema.Errors) {
	var members []*Field
	uses := map[string]int{}
	for i := range d.Fields {
		f := &d.Fields[i]
		if f.Const == nil || !s.HidesConstants {
			f.Name = s.Field(f.Words)
			uses[f.Name]++
			members = append(members, f)
		}
	}
	scope := newScope(errs)
	names := make([]*string, len(members))
	for i, f := range members {
		if sign := leadingSign(f.Wire); uses[f.Name] > 1 && sign != "" {
			f.Name = s.Field(append(Words{sign}, f.Words...))
		}
		scope.claim(f.Name, f.Place)
		names[i] = &f.Name
	}
	s.Fields.escape(names)
}

// leadingSign names the sign that tells _meta from meta, or $schema from schema. It returns "" if there is none.
func leadingSign(wire string) string {
	switch {
	case strings.HasPrefix(wire, "_"):
		return "underscore"
	case strings.HasPrefix(wire, "$"):
		return "dollar"
	case strings.HasPrefix(wire, "@"):
		return "at"
	default:
		return ""
	}
}

// escape adds the suffix to each name that is reserved, as often as it takes to differ from the others.
func (r Reserved) escape(names []*string) {
	for _, name := range names {
		escaped := Avoid(*name, r.Words, r.Suffix)
		if escaped == *name {
			continue
		}
		for slices.ContainsFunc(names, func(other *string) bool { return *other == escaped }) {
			escaped += r.Suffix
		}
		*name = escaped
	}
}

// scope is a namespace of names that people chose. Two things that want one name
// are an error: numbering them would let a new field rename an old one.
type scope struct {
	owners map[string]schema.Place
	errs   *schema.Errors
}

func newScope(errs *schema.Errors) scope { return scope{map[string]schema.Place{}, errs} }

func (s scope) claim(name string, place schema.Place) {
	if owner, taken := s.owners[name]; taken {
		s.errs.Add(place, "would be named %s, as %s is; give one of them %q, or another name under `names`",
			name, owner.Path, schema.NameKeyword)
	}
	s.owners[name] = place
}
