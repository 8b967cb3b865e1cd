// Package model is a contract as typed languages see it: named declarations,
// with a rule for what they cannot express. Each emitter reads
// this model and never the schema, which is why they agree on every message.
package model

import (
	"github.com/plugfest/plugfest/internal/contract/pattern"
	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/contract/version"
)

// Contract is all that goes into one generated file.
type Contract struct {
	Name     string           // of the module, in snake case
	Version  *version.Version // nil when none is declared; then nothing is gated
	Doc      []string
	Decls    []*Decl    // by name
	Patterns []*Pattern // by name
	Rules    []Rule     // by name
	Naming   Naming

	Warnings []schema.Warning
	// Outdated lists the names that only [Positional] naming gives.
	Outdated []string
	// Unmatched says which of the settings' roots, names and raw nodes the schema does not have.
	Unmatched []error
}

// DeclKind says what a declaration declares.
type DeclKind int

// The kinds of declaration.
const (
	Alias DeclKind = iota
	Object
	Enum
	Union
)

// Decl is one named type.
type Decl struct {
	Kind  DeclKind
	Name  string // in Pascal case
	Place schema.Place
	Doc   []string
	Entry bool // a definition or the root, which gets a decoder and an encoder

	Target Type // Alias

	Fields []Field // Object
	Checks []Check // Object
	Extra  *Type   // Object: the type of the unknown fields that it keeps, or nil if it drops them

	Values []EnumValue // Enum

	Variants   []*Variant // Union
	Tag        string     // Union: the field that picks the variant, or "" to try them
	Trials     []*Variant // Union with no tag: the variants again, in the order that breaks a tie
	PartialTag string     // Union with no tag: a field that only some variants fix, and that rules out those whose Tags differ
	Exclusive  bool       // Union with no tag: two equally good variants are a fault

	EntryGate string // a required version field that only the decoder and encoder of a whole message check
	Gate      *Field // Object and Union: the version field, checked before all else

	given   bool     // a person chose its name, so it never yields to one that was made up
	aliases []string // what the settings may call it
	origin  string   // the way to it from its definition, which orders types that want one name
}

// Field is a member of an object.
type Field struct {
	Wire     string // its name in JSON
	Name     string // its name in the language, once [Contract.Spell] has given it one
	Words    Words
	Place    schema.Place
	Doc      []string
	Type     Type
	Required bool
	Const    *Literal // its only value, which producers need not spell
	Version  bool     // it carries the contract's version
}

// EnumValue is one string of an enum.
type EnumValue struct {
	Wire string
	Name string // in Pascal case, unique in its enum
	Doc  []string
}

// Variant is one alternative of a union.
type Variant struct {
	Name   string // in Pascal case, unique in its union
	Doc    []string
	Tags   []string // the values of the union's Tag or PartialTag that pick it
	Fields []string // in a union with no tag, the fields that it names
	Type   Type
}

// Kind is the outermost form of a [Type].
type Kind int

// The kinds of type.
const (
	Any Kind = iota // raw JSON
	Null
	Bool
	Integer // within ±(2^53−1), which every language holds exactly
	Int64
	Number
	String
	Array
	Map
	Named
)

// Type is a use of a type.
type Type struct {
	Kind     Kind
	Nullable bool  // never set on Any or Null
	Decl     *Decl // Named; never an alias of a type that holds null
	Elem     *Type // Array and Map
	Checks   []Check
}

// HoldsNull reports whether null is a value of the type.
func (t Type) HoldsNull() bool { return t.Nullable || t.Kind == Any || t.Kind == Null }

// Check is a limit on a value, beyond its type.
type Check struct {
	Keyword string    // the schema's keyword; a format becomes "pattern", and all that has no check of its own "rule"
	Number  string    // the bound, for the keywords that have one
	Pattern *Pattern  // "pattern"
	Values  []Literal // "enum"
	Names   []Check   // "propertyNames": what each key must keep
	Rule    string    // "rule": its name
}

// Literal is a JSON scalar.
type Literal struct {
	Kind Kind // Null, Bool, Integer, Number or String
	Text string
}

// Pattern is a regular expression that the generated file compiles once.
type Pattern struct {
	*pattern.Pattern
	Words  Words
	Label  string // what a message and a rule call it
	InRule bool   // some rule uses it
}

// Reaches reports whether target is found by following types from d. Follow
// says whether to look inside a type that the owner holds.
func (d *Decl) Reaches(target *Decl, follow func(owner *Decl, t Type, required bool) bool) bool {
	seen := map[*Decl]bool{}
	for queue := []*Decl{d}; len(queue) > 0; queue = queue[1:] {
		owner := queue[0]
		for t, required := range owner.Types {
			for t.Elem != nil && follow(owner, t, required) {
				t = *t.Elem
			}
			if t.Kind != Named || seen[t.Decl] || !follow(owner, t, required) {
				continue
			}
			if t.Decl == target {
				return true
			}
			seen[t.Decl] = true
			queue = append(queue, t.Decl)
		}
	}
	return false
}

// Types yields each type that d holds, and whether every value of d has one.
func (d *Decl) Types(yield func(Type, bool) bool) {
	if d.Kind == Alias && !yield(d.Target, true) {
		return
	}
	for _, field := range d.Fields {
		if !yield(field.Type, field.Required) {
			return
		}
	}
	for _, variant := range d.Variants {
		if !yield(variant.Type, false) {
			return
		}
	}
	if d.Extra != nil {
		yield(Type{Kind: Map, Elem: d.Extra}, false)
	}
}
