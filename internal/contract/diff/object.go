package diff

import (
	"fmt"

	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/contract/version"
)

func fieldPath(parent, name string) string {
	if parent == schema.RootName {
		return name
	}
	return parent + "." + name
}

func conditionPath(parent string, c schema.Condition, index int) string {
	if c.Keyword == "prefixItems" {
		return fmt.Sprintf("%s[%d]", parent, index)
	}
	return fieldPath(parent, "/"+c.Key+"/")
}

func (d *differ) fields(path string, old, next *schema.Schema) {
	var removed, added []schema.Field
	for _, f := range old.Fields {
		if counterpart := next.Field(f.Name); counterpart != nil {
			d.field(fieldPath(path, f.Name), f, *counterpart)
		} else {
			removed = append(removed, f)
		}
	}
	for _, f := range next.Fields {
		if old.Field(f.Name) == nil {
			added = append(added, f)
		}
	}
	// With more than one on either side, which became which would be a guess.
	if len(removed) == 1 && len(added) == 1 && removed[0].Required == added[0].Required && d.same(removed[0].Schema, added[0].Schema) {
		d.report(FieldRenamed, fieldPath(path, removed[0].Name), added[0].Place, "now called %s", added[0].Name)
		return
	}
	for _, f := range removed {
		d.report(FieldRemoved, fieldPath(path, f.Name), f.Place, "no longer a field")
	}
	for _, f := range added {
		d.newField(fieldPath(path, f.Name), old, f)
	}
}

func (d *differ) field(path string, old, next schema.Field) {
	switch {
	case next.Required && !old.Required:
		d.report(FieldBecameRequired, path, next.Place, "may no longer be left out")
	case old.Required && !next.Required:
		d.report(FieldBecameOptional, path, next.Place, "may now be left out")
	}
	before := len(d.findings)
	d.schemas(path, old.Schema, next.Schema)
	// A default means nothing to a peer for which the field is always there.
	for _, found := range d.findings[before:] {
		if found.Class == DefaultChanged && found.Path == path && (old.Required || next.Required) {
			found.effect = tolerated
		}
	}
}

func (d *differ) newField(path string, parent *schema.Schema, f schema.Field) {
	unnamed := unnamedField(parent, f.Name)
	var found *finding
	switch {
	case f.Required:
		found = d.report(RequiredFieldAdded, path, f.Place, "new required field")
	case f.Types == 0 && !f.Nullable && !parent.Closed:
		d.reportAs(narrows, ConstraintChanged, path, f.Place, "this name is now forbidden")
		return
	default:
		found = d.report(OptionalFieldAdded, path, f.Place, "new optional field")
	}
	// A change that breaks already needs no more said about it.
	if found.impact(d.hasRoots()) == version.Breaking {
		return
	}
	if parent.Closed && unnamed == nil && d.direction&bothWays != inRequest {
		found.Warning = "the object is closed (additionalProperties: false), " +
			"so a peer that validates with the old schema refuses this field"
	}
	if unnamed != nil && !unnamed.IsAny() && !d.same(unnamed, f.Schema) {
		effect := effectOf(d.sent.coversSchema(f.Schema, unnamed), d.sent.coversSchema(unnamed, f.Schema))
		d.reportAs(effect, TypeChanged, path, f.Place,
			"an old consumer reads this name as one of its other fields, which are %s", describe(unnamed))
	}
}

// unnamedField returns what an object says of a field that it does not name, or nil.
func unnamedField(object *schema.Schema, name string) *schema.Schema {
	for _, c := range object.Conditions {
		if c.Pattern != nil && c.Pattern.Match(name) {
			return c.Schemas[0]
		}
	}
	return object.Extra
}

func (d *differ) otherFields(path string, old, next *schema.Schema) {
	switch {
	case old.Closed && !next.Closed:
		d.report(ObjectOpened, path, next.Place, "now allows other fields")
	case next.Closed && !old.Closed:
		d.report(ObjectClosed, path, next.Place, "no longer allows other fields")
	default:
		d.optionalSchemas(fieldPath(path, "*"), old.Extra, next.Extra, old, next)
	}
}
