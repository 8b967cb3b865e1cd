package driver

import (
	_ "embed"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/clienttest"
	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/target/opencode/js"
)

//go:embed testdata/demo.txtar
var demo string

func TestRealClient(t *testing.T) {
	testenv.Tool(t, "rg")
	var archive strings.Builder
	for name, text := range js.Module.EmptyPackage() {
		archive.WriteString("-- " + name + " --\n" + text)
	}
	clienttest.Suite{
		Driver: Driver{},
		Plugin: archive.String() + demo,
		Items: []client.Item{
			{Kind: client.Agent, Name: "helper", Listed: true, Description: "Helps out.\n\n- more: yes"},
			{Kind: client.Command, Name: "hello"},
			{
				Kind: client.Skill, Plugin: "demo", Name: "greet", File: "skills/greet/SKILL.md",
				Listed: true, Description: "Greets <people> & pets.\n- second: line",
			},
		},
		Problems: []string{""},
		Slash:    "Say hello to world.",
	}.Run(t)
}

// OpenCode runs a package's module, and also frontmatter that says it is JavaScript.
func TestOnlyRunCodeRunsAny(t *testing.T) {
	t.Parallel()
	const writesMark = `require("fs").writeFileSync(process.env.MARKS + "/NAME", "")`
	dir := clienttest.Write(t, `-- package.json --
{"name": "own", "main": "index.js"}
-- index.js --
`+strings.Replace(writesMark, "NAME", "module", 1)+`
export default { id: "own", server: async () => ({ async config(c) { c.skills = { paths: [import.meta.dir + "/skills"] }; } }) };
-- skills/script/SKILL.md --
---js
{ name: "script", description: String(`+strings.NewReplacer("NAME", "frontmatter", "require(", "process.getBuiltinModule(").Replace(writesMark)+`) }
---
`)
	for runCode, want := range map[bool]int{false: 0, true: 2} {
		marks := t.TempDir()
		clienttest.Observe(t, Driver{}, dir, client.Options{RunCode: runCode, Env: []string{"MARKS=" + filepath.ToSlash(marks)}}, client.Turn{})
		if ran, _ := os.ReadDir(marks); len(ran) != want {
			t.Errorf("with RunCode %t, these ran: %v", runCode, ran)
		}
	}
}
