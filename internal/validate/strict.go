package validate

import (
	"cmp"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/tree"
)

// The limits of the profile skills-strict, in UTF-16 units.
const (
	strictEntryCap      = 1536
	strictListingBudget = 4000
)

// checkStrict applies the house rules of skills-strict, which ask more than any client does.
func checkStrict(skills []promptFile, targets []string, budget int) []*diag.Finding {
	pass := &read.Pass{Target: targets[0]}
	cost, budget := 0, cmp.Or(budget, strictListingBudget)
	folders := map[*tree.Node]bool{}
	for _, s := range skills {
		before := cost
		cost += checkStrictSkill(pass, s.file)
		if before <= budget && cost > budget {
			const cause = "with this skill, names and descriptions pass the listing budget of %d characters"
			pass.Report(rule.ListingBudget, s.prompt.FieldAt("description"), cause, budget).
				Help("shorten them, make some skills manual-only, or raise validate.listingBudget in plugfest.yaml")
		}
		if folder := s.file.Parent.Parent; folder != nil && folder.Name == "skills" && !folders[folder] {
			folders[folder] = true
			checkEveryFolderIsASkill(pass, folder)
		}
	}
	for _, f := range pass.Findings {
		f.As(diag.Error)
	}
	return pass.Findings
}

func checkEveryFolderIsASkill(pass *read.Pass, skills *tree.Node) {
	for _, dir := range skills.Children() {
		if dir.IsDir() && dir.Name[0] != '.' && dir.Child(read.SkillFile) == nil {
			pass.Report(rule.SkillFileMissing, dir.At(), "the folder has no %s", read.SkillFile).
				Help("add one, or move the folder out of skills/")
		}
	}
}

// checkStrictSkill returns what the skill costs of the listing budget.
func checkStrictSkill(pass *read.Pass, file *tree.Node) int {
	prompt, front := readprompt.Open(pass, plugin.Skill, file.Parent.Name, file, syntax.Dialect{RejectBOM: true})
	if front == nil || readprompt.Trouble(pass, front) != nil || check.Repeated(pass, front.Fields, check.AnyKey) != nil {
		return 0
	}
	fields := front.Fields
	name := fields.Get("name")
	switch {
	case check.Required(pass, fields, "name", syntax.String) != nil:
	case name.Text != file.Parent.Name:
		check.FolderMismatch(pass, name, file.Parent.Name)
	case !read.Kebab(name.Text, ""):
		check.BadName(pass, name, "lower-case letters and digits, with single hyphens between")
	}
	readprompt.Describe(pass, prompt, syntax.String)
	readprompt.SilentCuts(pass, prompt, front)
	check.Type(pass, fields, "when_to_use", syntax.String)
	check.Type(pass, fields, read.ManualOnlyKey, syntax.Bool)
	check.Type(pass, fields, "user-invocable", syntax.Bool)
	check.Strings(pass, fields, "paths", syntax.Array)
	entry := read.UTF16Length(fields.Get("description").Str()) + read.UTF16Length(fields.Get("when_to_use").Str())
	if entry > strictEntryCap {
		prompt.Summary += fields.Get("when_to_use").Str()
		readprompt.LongDescription(pass, prompt, strictEntryCap)
	}
	if !fields.Has(read.ManualOnlyKey) {
		pass.Report(rule.InvocationUndeclared, read.Opening(fields), "%s is not declared", read.ManualOnlyKey).
			Help("add it: false lets the model invoke the skill, and true keeps it for the user")
	}
	if fields.Get(read.ManualOnlyKey).False() {
		return read.UTF16Length(name.Str()) + entry
	}
	if fields.Get("user-invocable").False() {
		readprompt.Unreachable(pass, prompt)
	}
	return 0
}
