// Package diff compares two versions of a contract by meaning, and says which bump the change earns.
package diff

import (
	"github.com/plugfest/plugfest/internal/contract/version"
)

// Class is a kind of change. Its name never changes.
type Class string

// The classes. All but the first four break an older peer.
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

// Impact is the policy: what a change of this class does to an older peer.
func (c Class) Impact() version.Impact {
	switch c {
	case DocumentationChanged, IDChanged:
		return version.Nothing
	case OptionalFieldAdded, DefinitionAdded:
		return version.Compatible
	default:
		return version.Breaking
	}
}

// Change is one difference between two contracts.
type Change struct {
	Class    Class  `json:"class"`
	Path     string `json:"path"` // Definition.field, as the wire sees it
	Breaking bool   `json:"breaking"`
	Message  string `json:"message"`
	Warning  string `json:"warning,omitempty"`
	// The place is in the new schema, or in the old one for what was removed.
	File    string `json:"file"`
	Line    int    `json:"line"`
	Pointer string `json:"pointer"`
}

// ReportVersion is the version of [Report]'s JSON form.
const ReportVersion = "1.0.0"

// Report is the outcome of a comparison. The versions are absent where the schemas declare none.
type Report struct {
	Version      string       `json:"version"`
	Bump         version.Bump `json:"bump" enum:"none,patch,minor,major"`
	OldVersion   string       `json:"oldVersion,omitempty"`
	NewVersion   string       `json:"newVersion,omitempty"`
	LeastVersion string       `json:"leastVersion,omitempty"` // the least new version that the change allows
	Changes      []Change     `json:"changes"`
}
