// Package manifest checks Clowder plugin manifests against contract 0.1.0.
// Of a later manifest it checks the same fields, and notes the others.
package manifest

import "github.com/plugfest/plugfest/internal/diag"

// Target is the name under which findings are reported.
const Target = "clowder"

var (
	ruleMissingField  = diag.Rule{ID: "clowder-missing-field", Severity: diag.Error, Summary: "A Clowder manifest lacks a required field"}
	ruleUnknownField  = diag.Rule{ID: "clowder-unknown-field", Severity: diag.Error, Summary: "A Clowder manifest has a field that the contract does not define"}
	ruleFieldType     = diag.Rule{ID: "clowder-field-type", Severity: diag.Error, Summary: "A field of a Clowder manifest has the wrong type"}
	ruleEmptyField    = diag.Rule{ID: "clowder-empty-field", Severity: diag.Error, Summary: "A name, an id or the list of features is empty"}
	ruleVersion       = diag.Rule{ID: "clowder-version", Severity: diag.Error, Summary: "A plugin or contract version is not one exact SemVer version"}
	ruleCapability    = diag.Rule{ID: "clowder-capability", Severity: diag.Error, Summary: "A capability is not in the contract's closed list"}
	ruleDataClass     = diag.Rule{ID: "clowder-data-class", Severity: diag.Error, Summary: "A data class is unknown"}
	ruleDataStrategy  = diag.Rule{ID: "clowder-data-strategy", Severity: diag.Error, Summary: "A strategy is unknown, or would delete the user's data with the plugin"}
	ruleTransport     = diag.Rule{ID: "clowder-transport", Severity: diag.Error, Summary: "The transport is not stdio, ipc or builtin"}
	ruleEntrypoint    = diag.Rule{ID: "clowder-entrypoint", Severity: diag.Error, Summary: "The entrypoint is empty, or missing where the transport needs one"}
	ruleRepeatedField = diag.Rule{ID: "clowder-repeated-field", Severity: diag.Warning, Summary: "A field of a Clowder manifest appears twice, and the first is ignored"}
	ruleYAML          = diag.Rule{ID: "clowder-invalid-yaml", Severity: diag.Error, Summary: "A Clowder manifest in YAML does not parse"}
	ruleLaterDialect  = diag.Rule{ID: "clowder-later-dialect", Severity: diag.Note, Summary: "A Clowder manifest is in a dialect later than contract 0.1.0"}
)

// Rules lists every rule that Check and CheckYAML report.
func Rules() []*diag.Rule {
	return []*diag.Rule{
		&ruleMissingField, &ruleUnknownField, &ruleFieldType, &ruleEmptyField, &ruleVersion, &ruleCapability,
		&ruleDataClass, &ruleDataStrategy, &ruleTransport, &ruleEntrypoint, &ruleRepeatedField, &ruleYAML, &ruleLaterDialect,
	}
}
