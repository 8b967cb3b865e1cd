package validate

import (
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/scenario"
	"github.com/plugfest/plugfest/internal/tree"
)

// checkScenarios reports the mistakes in the scenario files of a plugin's folder.
func checkScenarios(dir *tree.Node) []*diag.Finding {
	var findings []*diag.Finding
	for _, node := range dir.Child(project.ScenarioFolder).Children() {
		if node.IsDir() || !project.IsScenarioFile(dir.Rel(node)) {
			continue
		}
		file, err := node.Blob.Read()
		if err != nil {
			findings = append(findings, diag.New(scenario.RuleInvalid, node.At(), "%s", tree.Unreadable(err)))
			continue
		}
		_, mistakes := scenario.Parse(file)
		findings = append(findings, mistakes...)
	}
	return findings
}
