package reference

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/tree"
)

// SkillTexts returns the other Markdown files of a skill's folder that its model may read.
// Those of skills inside it, and other components of the plugin, are not among them.
func SkillTexts(skill *plugin.Prompt, plug *plugin.Plugin) []*tree.Node {
	if skill.Kind != plugin.Skill || !strings.EqualFold(skill.File.Name, read.SkillFile) {
		return nil
	}
	isComponent := func(n *tree.Node) bool {
		return slices.ContainsFunc(plug.Prompts, func(prompt *plugin.Prompt) bool { return prompt.File == n })
	}
	var files []*tree.Node
	skill.File.Parent.Walk(func(n *tree.Node) bool {
		if n.IsDir() {
			return n.Name[0] != '.' && n.Name != "node_modules" && n.Child(read.SkillFile) == nil
		}
		isText := n != skill.File && n.IsFile() && syntax.IsMarkdown(n.Name) && !isForPeople(n.Name)
		if isText && (skill.File.Parent != plug.Dir || !isComponent(n)) {
			files = append(files, n)
		}
		return false
	})
	return files
}

func isForPeople(name string) bool {
	stem, _, _ := strings.Cut(strings.ToUpper(name), ".")
	return slices.Contains([]string{"CHANGELOG", "LICENSE", "NOTICE", "CONTRIBUTING", "RELEASE-NOTES"}, stem)
}

// IsTemplate guesses from its path in a skill that a file is copied into the user's project, or shows what one looks like.
// Its paths then lead from there, and a line that is added to it would be copied too.
func IsTemplate(rel string) bool {
	rel = strings.ToLower(rel)
	return strings.HasPrefix(rel, "assets/") || strings.Contains(rel, "template") || strings.Contains(rel, "example")
}
