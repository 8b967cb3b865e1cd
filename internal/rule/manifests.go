package rule

import "github.com/plugfest/plugfest/internal/diag"

// Manifests and marketplaces.
var (
	ManifestMissing       = &diag.Rule{ID: "manifest-missing", Severity: diag.Error, Summary: "The plugin has no manifest that the client reads"}
	MarketplaceMissing    = &diag.Rule{ID: "marketplace-missing", Severity: diag.Warning, Summary: "The repository has no marketplace file that the client reads"}
	PluginDisabled        = &diag.Rule{ID: "plugin-disabled", Severity: diag.Warning, Summary: "The plugin is switched off"}
	VersionMismatch       = &diag.Rule{ID: "version-mismatch", Severity: diag.Warning, Summary: "Two files give one plugin different versions"}
	DependencyUnsatisfied = &diag.Rule{ID: "dependency-unsatisfied", Severity: diag.Error, Summary: "A plugin depends on one that is absent or of another version"}
	OptionUndeclared      = &diag.Rule{ID: "option-undeclared", Severity: diag.Error, Summary: "A user option is used but not declared"}
	OptionUnset           = &diag.Rule{ID: "option-unset", Severity: diag.Warning, Summary: "A user option that may be unset is used"}
	OptionWithheld        = &diag.Rule{ID: "option-withheld", Severity: diag.Warning, Summary: "A sensitive user option is used in text for the model"}
	SourceInvalid         = &diag.Rule{ID: "source-invalid", Severity: diag.Error, Summary: "A marketplace entry's source has a form that the client refuses"}
	SourceMissing         = &diag.Rule{ID: "source-missing", Severity: diag.Error, Summary: "A marketplace entry's folder does not exist"}
	MarketplaceEmpty      = &diag.Rule{ID: "marketplace-empty", Severity: diag.Warning, Summary: "A marketplace lists no plugins"}
	CatalogueDemand       = &diag.Rule{ID: "catalogue-demand", Severity: diag.Warning, Summary: "A field or file that a catalogue asks for is missing"}
)

func manifests() []*diag.Rule {
	return []*diag.Rule{
		ManifestMissing, MarketplaceMissing, PluginDisabled, VersionMismatch, DependencyUnsatisfied, OptionUndeclared, OptionUnset,
		OptionWithheld, SourceInvalid, SourceMissing, MarketplaceEmpty, CatalogueDemand,
	}
}
