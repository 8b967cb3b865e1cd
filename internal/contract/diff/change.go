// Package diff compares two versions of a contract by meaning, and says which bump the change earns.
//
// [Compare] first follows the roots, to learn in which direction each type travels (direction.go). It then walks both
// documents side by side and notes what each difference does to the accepted values (shape.go, object.go, union.go).
// Last it judges each of those findings by its effect and its direction (judge.go).
package diff

import (
	"cmp"

	"github.com/plugfest/plugfest/internal/contract/version"
	"github.com/plugfest/plugfest/internal/diag"
)

// Class is a kind of change. Its name never changes.
type Class string

// The classes. All but the first four can break an older peer.
const (
	DocumentationChanged Class = "documentation-changed"
	IDChanged            Class = "id-changed"
	OptionalFieldAdded   Class = "optional-field-added"
	DefinitionAdded      Class = "definition-added"

	RequiredFieldAdded     Class = "required-field-added"
	FieldRemoved           Class = "field-removed"
	FieldRenamed           Class = "field-renamed"
	FieldBecameRequired    Class = "field-became-required"
	FieldBecameOptional    Class = "field-became-optional"
	FieldBecameNullable    Class = "field-became-nullable"
	FieldBecameNonNullable Class = "field-became-non-nullable"
	DefinitionRemoved      Class = "definition-removed"
	DefinitionRenamed      Class = "definition-renamed"
	TypeChanged            Class = "type-changed"
	EnumValueAdded         Class = "enum-value-added"
	EnumValueRemoved       Class = "enum-value-removed"
	VariantAdded           Class = "variant-added"
	VariantRemoved         Class = "variant-removed"
	ConstraintChanged      Class = "constraint-changed"
	DefaultChanged         Class = "default-changed"
	ObjectOpened           Class = "object-opened"
	ObjectClosed           Class = "object-closed"
	VendorKeywordChanged   Class = "vendor-keyword-changed"
)

// effect is what a change of this class does, unless the comparison knows better.
func (c Class) effect() effect {
	switch c {
	case DocumentationChanged, IDChanged:
		return inert
	case OptionalFieldAdded, DefinitionAdded:
		return extends
	case FieldBecameOptional, FieldBecameNullable, EnumValueAdded, VariantAdded, ObjectOpened:
		return widens
	case RequiredFieldAdded, FieldBecameRequired, FieldBecameNonNullable, EnumValueRemoved, VariantRemoved, ObjectClosed:
		return narrows
	default:
		return alters
	}
}

// Change is one difference between two contracts.
type Change struct {
	Class     Class  `json:"class"`
	Path      string `json:"path"` // Definition.field, as the wire sees it
	Breaking  bool   `json:"breaking"`
	Message   string `json:"message"`
	Warning   string `json:"warning,omitempty"`
	Direction string `json:"direction,omitempty" enum:"request,response,both"` // absent where no root leads
	Waived    string `json:"waived,omitempty"`                                 // the reason for which it does not count as breaking
	// The place is in the new schema, or in the old one for what was removed.
	File    string `json:"file"`
	Line    int    `json:"line"`
	Pointer string `json:"pointer"`

	impact version.Impact
	span   diag.Span
}

// Span returns the place that File and Line name.
func (c Change) Span() diag.Span { return c.span }

// Impact returns what the change does to an older peer.
func (c Change) Impact() version.Impact { return c.impact }

func (c *Change) setImpact(impact version.Impact) {
	c.impact, c.Breaking = impact, impact == version.Breaking
}

// ReportVersion is the version of [Report]'s JSON form.
const ReportVersion = "1.1.0"

// Report is the outcome of a comparison. The versions are absent where the schemas declare none.
type Report struct {
	Version      string       `json:"version"`
	Bump         version.Bump `json:"bump" enum:"none,patch,minor,major"`
	OldVersion   string       `json:"oldVersion,omitempty"`
	NewVersion   string       `json:"newVersion,omitempty"`
	LeastVersion string       `json:"leastVersion,omitempty"` // the least new version that the change allows
	Changes      []Change     `json:"changes"`

	old, next *version.Version
}

// settle works out the versions and the bump from the changes.
func (r *Report) settle() {
	impact := version.Nothing
	for _, change := range r.Changes {
		impact = max(impact, change.impact)
	}
	// The old version's readers are the ones to be protected. With no version at all, plain SemVer holds.
	r.Bump = cmp.Or(r.old, r.next, &version.Version{Major: 1}).Earns(impact)
	if r.old != nil {
		r.OldVersion, r.LeastVersion = r.old.String(), r.old.Next(r.Bump).String()
	}
	if r.next != nil {
		r.NewVersion = r.next.String()
	}
}
