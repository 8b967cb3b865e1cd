package rule

import "github.com/plugfest/plugfest/internal/diag"

// What build cannot carry to a target whole.
var (
	SymlinkLeavesSource  = &diag.Rule{ID: "symlink-leaves-source", Severity: diag.Error, Summary: "A symbolic link leads out of the source"}
	ComponentDropped     = &diag.Rule{ID: "component-dropped", Severity: diag.Warning, Summary: "The target has no counterpart for a component"}
	ComponentAdded       = &diag.Rule{ID: "component-added", Severity: diag.Warning, Summary: "The target loads a file that the source's own client does not"}
	BecomesSkill         = &diag.Rule{ID: "becomes-skill", Severity: diag.Warning, Summary: "An agent or rule is shipped as a skill"}
	RestrictionLost      = &diag.Rule{ID: "restriction-lost", Severity: diag.Warning, Summary: "The target cannot enforce a restriction"}
	ToolWithheld         = &diag.Rule{ID: "tool-withheld", Severity: diag.Warning, Summary: "An agent gets fewer tools, since the target cannot deny just what its author does"}
	FeatureLost          = &diag.Rule{ID: "feature-lost", Severity: diag.Warning, Summary: "The target has no counterpart for something that changes what a plugin does"}
	FieldDropped         = &diag.Rule{ID: "field-dropped", Severity: diag.Note, Summary: "The target has no counterpart for a field"}
	Renamed              = &diag.Rule{ID: "renamed", Severity: diag.Warning, Summary: "A component or plugin gets another name in the target"}
	DescriptionShortened = &diag.Rule{ID: "description-shortened", Severity: diag.Warning, Summary: "A description is shortened to the target's limit"}
	VariableLost         = &diag.Rule{ID: "variable-lost", Severity: diag.Warning, Summary: "The target has no counterpart for a variable"}
	ReferenceLost        = &diag.Rule{ID: "reference-lost", Severity: diag.Warning, Summary: "A text needs a tool or a component that the target lacks"}
	HookDiffers          = &diag.Rule{ID: "hook-differs", Severity: diag.Warning, Summary: "A hook relies on something that the target lacks"}
	ServerDiffers        = &diag.Rule{ID: "server-differs", Severity: diag.Warning, Summary: "A server is reached or set up differently in the target"}
	ServerUnsupported    = &diag.Rule{ID: "server-unsupported", Severity: diag.Error, Summary: "A server needs something that the target cannot do"}
	RemoteSourceDropped  = &diag.Rule{ID: "remote-source-dropped", Severity: diag.Warning, Summary: "The target cannot list a plugin with this remote source"}
	LayoutChosen         = &diag.Rule{ID: "layout-chosen", Severity: diag.Note, Summary: "Which of a target's layouts was written, and why"}
	OutputNotLoaded      = &diag.Rule{ID: "output-not-loaded", Severity: diag.Error, Summary: "The target's reader does not load what was built"}
	OutputConflict       = &diag.Rule{ID: "output-conflict", Severity: diag.Error, Summary: "A file in the output is not ours to write or delete"}
)

func losses() []*diag.Rule {
	return []*diag.Rule{
		SymlinkLeavesSource, ComponentDropped, ComponentAdded, BecomesSkill, RestrictionLost, ToolWithheld, FeatureLost, FieldDropped, Renamed,
		DescriptionShortened, VariableLost, ReferenceLost, HookDiffers, ServerDiffers, ServerUnsupported, RemoteSourceDropped, LayoutChosen,
		OutputNotLoaded, OutputConflict,
	}
}
