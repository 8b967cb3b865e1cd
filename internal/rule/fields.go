package rule

import "github.com/plugfest/plugfest/internal/diag"

// Keys and values, in frontmatter and in JSON alike.
var (
	FieldMissing  = &diag.Rule{ID: "field-missing", Severity: diag.Error, Summary: "A required field is missing"}
	FieldType     = &diag.Rule{ID: "field-type", Severity: diag.Error, Summary: "A field has the wrong type"}
	FieldValue    = &diag.Rule{ID: "field-value", Severity: diag.Error, Summary: "A field has a value that the client refuses"}
	FieldUnknown  = &diag.Rule{ID: "field-unknown", Severity: diag.Error, Summary: "The client refuses a key that it does not know"}
	FieldMisspelt = &diag.Rule{ID: "field-misspelt", Severity: diag.Warning, Summary: "An unknown key is close to one that matters"}
	FieldIgnored  = &diag.Rule{ID: "field-ignored", Severity: diag.Warning, Summary: "The client ignores a field that is meant to change its behaviour"}
	DuplicateKey  = &diag.Rule{ID: "duplicate-key", Severity: diag.Error, Summary: "A key occurs twice"}
	NameInvalid   = &diag.Rule{ID: "name-invalid", Severity: diag.Error, Summary: "A name has characters or a length that the client refuses"}
	NameReserved  = &diag.Rule{ID: "name-reserved", Severity: diag.Error, Summary: "A name is reserved"}
	NameMismatch  = &diag.Rule{ID: "name-mismatch", Severity: diag.Error, Summary: "Two names that must agree differ"}
	DuplicateName = &diag.Rule{ID: "duplicate-name", Severity: diag.Warning, Summary: "Two components or entries have one name"}
)

func fields() []*diag.Rule {
	return []*diag.Rule{
		FieldMissing, FieldType, FieldValue, FieldUnknown, FieldMisspelt, FieldIgnored,
		DuplicateKey, NameInvalid, NameReserved, NameMismatch, DuplicateName,
	}
}
