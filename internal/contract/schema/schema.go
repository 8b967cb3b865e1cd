// Package schema reads JSON Schema (draft 2020-12 and draft-07) into one normal
// form. References are followed, allOf is merged, and every spelling of
// nullable, of an enum and of a union becomes the same thing, so that diff,
// decode and gen deal in meaning and never in spelling.
//
// [Load] works in three steps. It reads each schema object into a node, which follows the text (node.go, keyword.go),
// and follows references (reference.go). It merges the nodes that apply to one value into a [Shape] (normalize.go, fill.go).
// Last it simplifies the unions (union.go) and finds the fields that carry the version (gate.go).
package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/pattern"
	"github.com/plugfest/plugfest/internal/contract/version"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// NameKeyword gives a definition or a field another name in generated code.
const NameKeyword = "x-plugfest-name"

// GateKeyword says, with true or false, whether a field carries the contract's version.
const GateKeyword = "x-plugfest-gate"

// RootName is the name of the definition that stands for the root schema.
const RootName = "#"

// Document is a loaded contract.
type Document struct {
	Version     *version.Version // nil when none is declared
	VersionAt   Place            // where it is declared, or the root
	Definitions []*Definition    // by name, so the root is first
	// Files holds the schema and the files that it refers to, by path from the schema's folder.
	Files map[string]*syntax.Value
	// DescribesAPI means that the root is an OpenAPI document or one of its kin, and no schema.
	DescribesAPI bool
	Warnings     []Warning
}

// Warning is something about a schema that makes its generated code less useful than it looks.
type Warning struct {
	Place   Place
	Message string
}

// Definition is an entry point: a named schema, or the root.
type Definition struct {
	// Name is unique in the document. Dots join it to the names of the definitions and groups around it.
	Name string
	// Short is Name without its groups, where no other definition would have that name too.
	Short string
	// Grouped means that it stands in a group inside $defs, or under OpenAPI's components/schemas.
	Grouped bool
	*Schema
}

// Root returns the root schema.
func (d *Document) Root() *Definition { return d.Definition(RootName) }

// Definition returns the definition with that name, or nil.
func (d *Document) Definition(name string) *Definition {
	byName := func(def *Definition, name string) int { return strings.Compare(def.Name, name) }
	i, found := slices.BinarySearchFunc(d.Definitions, name, byName)
	if !found {
		return nil
	}
	return d.Definitions[i]
}

// Find returns the definition that a user means by a name, or nil. That may be its full or
// short name, the JSON pointer to it, or the title of the root.
func (d *Document) Find(name string) *Definition {
	if def := d.Definition(name); def != nil {
		return def
	}
	for _, def := range d.Definitions {
		if def.Short == name || def.Place.Path == name {
			return def
		}
	}
	if name != "" && d.Root().Note("title").Str() == name {
		return d.Root()
	}
	return nil
}

// Suggest returns the end of a message about a name that [Document.Find] does not know.
func (d *Document) Suggest(name string) string {
	var names []string
	for _, def := range d.Definitions {
		if def.Name != RootName {
			names = append(names, def.Short)
		}
	}
	near := diag.Nearest(name, names)
	switch {
	case names == nil:
		return "; it has no definitions"
	case near != "" && name != "":
		return fmt.Sprintf("; did you mean %q?", near)
	default:
		return "; choose from " + diag.Clip(strings.Join(names, ", "), 2000)
	}
}

// Schema is one place in a document where a value is described.
type Schema struct {
	*Shape   // shared by all the places that accept the same values for the same reasons
	Nullable bool
	// NullAsWritten is Nullable as a validator has it, which refuses null for oneOf [T, null] where T has no type.
	NullAsWritten bool
	Ref           *Definition // the definition that it refers to and, null aside, does not narrow
	Via           []string    // every definition that it draws on
	Notes         []Note
	Place         Place

	saysNull bool // null is allowed in so many words, and not just for want of a type
}

// IsAny reports whether the schema allows every JSON value.
func (s *Schema) IsAny() bool { return s.Nullable && s.Unconstrained() }

// Note returns the value of an annotation written at this place, or nil.
func (s *Schema) Note(keyword string) *syntax.Value {
	for _, note := range s.Notes {
		if note.Keyword == keyword && note.From == "" {
			return note.Value
		}
	}
	return nil
}

// Note is a keyword that constrains nothing, as far as we know.
type Note struct {
	Keyword string
	Value   *syntax.Value
	Text    string          // Value in canonical form, less the contract's own version
	From    string          // the definition that it is inherited from, if any
	Values  []*syntax.Value // the values of an enum that it speaks of, if it stood on a variant that listed them
	Place   Place
}

// Shape is what a schema accepts, null aside.
type Shape struct {
	Types      Types
	Enum       []*syntax.Value // nil when any value of the types will do
	Pinned     bool            // Enum is only the contract's own version
	Limits     []Limit         // by keyword
	Conditions []Condition

	Record bool    // it has `properties`, even if none are listed
	Fields []Field // by name
	Closed bool    // it forbids other fields
	Extra  *Schema // what it says of other fields, if anything
	Items  *Schema // nil when it says nothing
	// Leftovers is set where Closed and Extra only come close, as they do for unevaluatedProperties. It is exact.
	Leftovers []Condition

	Variants  []Variant // of a union, which has nothing else but Types and Gate
	Tag       string    // the field that picks the variant, if there is one
	Exclusive bool      // the variants can overlap, and only one may fit
	Written   Written   // the union before its inner unions were spliced in
	Absorbed  []Note    // from the variants that were folded into this shape

	Gate      *Field // the field that carries the contract's version
	EntryGate *Field // one that does so only when the object is a whole message

	discriminator *discriminator
	disjoint      bool
	stage         stage
}

// Written is a union as JSON Schema sees it, where a discriminator decides nothing.
type Written struct {
	Variants []*Schema
	OneOf    bool
}

// Disjoint reports whether the tags or the types of a union's variants keep any value from fitting two.
func (s *Shape) Disjoint() bool { return s.disjoint }

// Unconstrained reports whether the shape allows every value.
func (s *Shape) Unconstrained() bool {
	return s.Types == AllTypes && s.Enum == nil && s.Variants == nil && len(s.Limits)+len(s.Conditions)+len(s.Fields) == 0 &&
		!s.Closed && !slices.ContainsFunc(s.Leftovers, func(c Condition) bool { return !c.Schemas[0].trivial() }) &&
		(s.Extra == nil || s.Extra.trivial()) && (s.Items == nil || s.Items.trivial())
}

// trivial is IsAny without recursion, which a schema that holds itself would make endless.
func (s *Schema) trivial() bool { return s.Nullable && s.stage == empty }

// Implied is Types, except that a shape with no type is taken to be the object or array that it describes.
func (s *Shape) Implied() Types {
	switch {
	case s.Types == AllTypes && (s.Record || s.Extra != nil || s.Closed) && s.Items == nil:
		return Object
	case s.Types == AllTypes && s.Items != nil && !s.Record:
		return Array
	default:
		return s.Types
	}
}

// AllowsNull is Nullable, except where a type is [Shape.Implied].
func (s *Schema) AllowsNull() bool { return s.Nullable && (s.Implied() == s.Types || s.saysNull) }

// Open reports whether an object holds fields that it does not name. One that
// lists its fields and says no more is not open: producers send only those.
func (s *Shape) Open() bool { return !s.Closed && (s.Extra != nil || !s.Record) }

// Field returns the field with that name, or nil.
func (s *Shape) Field(name string) *Field {
	i, found := slices.BinarySearchFunc(s.Fields, name, func(f Field, name string) int { return strings.Compare(f.Name, name) })
	if !found {
		return nil
	}
	return &s.Fields[i]
}

// Field is a named member of an object.
type Field struct {
	Name     string
	Required bool
	IsTag    bool // some union picks this object by it
	*Schema
}

// Variant is one alternative of a union. It is never nullable: the union is.
type Variant struct {
	Tags     []string  // the values of the union's tag that pick it
	Synonyms []*Schema // later variants that were dropped for having the very same shape
	*Schema
}

// Condition is a constraint that no type system has a word for.
type Condition struct {
	Keyword string
	Key     string           // the field or pattern that it hangs on; for contains, its bounds
	Pattern *pattern.Pattern // patternProperties
	Min     int              // contains
	Max     int              // contains; negative for no bound
	Schemas []*Schema        // if has three: if, then, else
	Covered *Coverage        // for unevaluatedProperties and the like: what the other keywords have evaluated
	Place   Place
	// Unsupported says why the pattern can be compared but not applied.
	Unsupported error
}
