package jsmodule

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/client/clienttest"
	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/syntax"
)

// caller prints what the runtime makes of an expression, after any warnings.
const caller = `import { load } from './plugfest/runtime.mjs';
const plugin = load('test', { project: process.cwd(), dataHome: 'data', warn: console.log });
const fire = () => plugin.fire('PreToolUse', { tool_name: 'bash' });
console.log(JSON.stringify(await eval(process.argv[2])));
`

func guards(commands ...string) string {
	handlers := syntax.NewArray()
	for _, command := range commands {
		handlers.Append(syntax.NewObject().SetString("command", command).Set("timeout", syntax.NewNumber(60)))
	}
	return `{"format": 1, "hooks": {"PreToolUse": [{"matcher": "bash", "hooks": ` + handlers.JSON() + `}]}}`
}

func TestRuntime(t *testing.T) {
	node := testenv.Tool(t, "node")
	testenv.Tool(t, "sh")
	const (
		refuse     = "echo no >&2; exit 2"
		everything = "Promise.all([fire(), plugin.rules(), plugin.servers()])"
	)
	for about, row := range map[string]struct {
		data, expression string
		want             []string
	}{
		"corrupt data":   {`{"format": 1,`, everything, []string{"cannot use", "[{},[],[]]"}},
		"a later format": {strings.Replace(guards(refuse), "1", "2", 1), everything, []string{"its format is not 1", "[{},[],[]]"}},
		"wrong types": {
			`{"format": 1, "name": 3, "rules": 3, "mcpServers": {"a": null}, "hooks": {"PreToolUse": [null, {"hooks": [null, {}]}]}}`,
			everything, []string{"[{},[],[]]"},
		},
		"a bad matcher":             {strings.Replace(guards(refuse), "bash", "(", 1), "fire()", []string{"skips a PreToolUse hook", "{}"}},
		"a part of the name":        {strings.Replace(guards(refuse), "bash", "bas", 1), "fire()", []string{"{}"}},
		"a refusal beside failures": {guards("exit 3", "echo '{ rubbish'", refuse), "fire()", []string{"exited with code 3", `{"refuse":"no"}`}},
		"no shell":                  {guards(refuse), "process.env.PATH = '/nowhere', fire()", []string{"ENOENT", "{}"}},
		"a hang":                    {strings.Replace(guards("sleep 600"), "60\n", "0.1\n", 1), "fire()", []string{"did not finish", "{}"}},
		"a child that stays":        {guards("sleep 20 & " + refuse), "fire()", []string{`{"refuse":"no"}`}},
		"no node on PATH": {
			guards(`PATH=${PATH##*:}; node -e 'console.error("by the stand-in"); process.exit(2)'`), "fire()",
			[]string{`{"refuse":"by the stand-in"}`},
		},
		"a server's variables": {
			`{"format": 1, "mcpServers": {"a": {"url": "${SET}|${UNSET}|${UNSET:-${SET}}|$SET"}}}`,
			"process.env.SET = '${HOME}', plugin.servers()", []string{`"${HOME}||${HOME}|$SET"`},
		},
	} {
		t.Run(about, func(t *testing.T) {
			t.Parallel()
			files := testModule.code()
			files["caller.mjs"], files[testModule.DataPath()] = caller, row.data+"\n"
			var archive strings.Builder
			for rel, text := range files {
				archive.WriteString("-- " + rel + " --\n" + text)
			}
			dir := clienttest.Write(t, archive.String())
			cmd := exec.CommandContext(t.Context(), node, filepath.Join(dir, "caller.mjs"), row.expression)
			cmd.Dir = dir
			out, err := cmd.CombinedOutput()
			for _, want := range row.want {
				if err != nil || !strings.Contains(string(out), want) {
					t.Errorf("want %s, got %s %v", want, out, err)
				}
			}
		})
	}
}
