package rule

import "github.com/plugfest/plugfest/internal/diag"

// Skills, commands, agents and rules.
var (
	FrontmatterMissing   = &diag.Rule{ID: "frontmatter-missing", Severity: diag.Error, Summary: "A Markdown component has no frontmatter"}
	FrontmatterFence     = &diag.Rule{ID: "frontmatter-fence", Severity: diag.Error, Summary: "The frontmatter's --- lines are misplaced or missing"}
	FrontmatterYAML      = &diag.Rule{ID: "frontmatter-yaml", Severity: diag.Error, Summary: "The frontmatter is not valid YAML"}
	FrontmatterCut       = &diag.Rule{ID: "frontmatter-cut", Severity: diag.Warning, Summary: "Three hyphens inside the frontmatter end it early"}
	ValueCut             = &diag.Rule{ID: "value-cut", Severity: diag.Warning, Summary: "YAML silently drops part of an unquoted value"}
	DescriptionMissing   = &diag.Rule{ID: "description-missing", Severity: diag.Error, Summary: "A component has no description"}
	DescriptionTooLong   = &diag.Rule{ID: "description-too-long", Severity: diag.Error, Summary: "A description is over the client's limit"}
	ManualOnlyLost       = &diag.Rule{ID: "manual-only-lost", Severity: diag.Warning, Summary: "The model is offered a skill that is meant to be manual-only"}
	SkillUnreachable     = &diag.Rule{ID: "skill-unreachable", Severity: diag.Error, Summary: "Neither the model nor the user can invoke a skill"}
	SkillBodyCut         = &diag.Rule{ID: "skill-body-cut", Severity: diag.Warning, Summary: "The client cuts a long skill short"}
	CommandSkipped       = &diag.Rule{ID: "command-skipped", Severity: diag.Warning, Summary: "The client skips a command"}
	UnknownTool          = &diag.Rule{ID: "unknown-tool", Severity: diag.Warning, Summary: "An agent names a tool that the client does not have"}
	UnknownModel         = &diag.Rule{ID: "unknown-model", Severity: diag.Warning, Summary: "An agent names a model that the client does not have"}
	InvocationUndeclared = &diag.Rule{ID: "invocation-undeclared", Severity: diag.Error, Summary: "A skill does not say whether the model may invoke it"}
	SkillFileMissing     = &diag.Rule{ID: "skill-file-missing", Severity: diag.Error, Summary: "A folder among the skills has no SKILL.md"}
	DeadReference        = &diag.Rule{ID: "dead-reference", Severity: diag.Warning, Summary: "A text calls a component that the plugin does not have"}
	WrongName            = &diag.Rule{ID: "wrong-name", Severity: diag.Warning, Summary: "A text calls a component by a name that the client does not know"}
	ReplacedInCode       = &diag.Rule{ID: "replaced-in-code", Severity: diag.Warning, Summary: "The client puts an argument in place of a program's own $1"}
	ExampleRuns          = &diag.Rule{ID: "example-runs", Severity: diag.Warning, Summary: "The client runs a command that a text shows in code"}
	ListingBudget        = &diag.Rule{ID: "listing-budget", Severity: diag.Warning, Summary: "The skills' descriptions overflow the client's listing"}
)

func prompts() []*diag.Rule {
	return []*diag.Rule{
		FrontmatterMissing, FrontmatterFence, FrontmatterYAML, FrontmatterCut, ValueCut, DescriptionMissing,
		DescriptionTooLong, ManualOnlyLost, SkillUnreachable, SkillBodyCut, CommandSkipped, UnknownTool,
		UnknownModel, ListingBudget,
		InvocationUndeclared, SkillFileMissing, DeadReference, WrongName, ReplacedInCode, ExampleRuns,
	}
}
