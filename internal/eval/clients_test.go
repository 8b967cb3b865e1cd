package eval_test

import (
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/client/stubmodel"
)

// A start of some clients takes seconds. So each test here makes one start show as much as it can,
// and what is the same for every client is in run_test.go.

// The chain is missed on purpose, since the report then shows each load in its message.
func TestLoadsAndTurnsInEachClient(t *testing.T) {
	eachClient(t, func(t *testing.T, name string) {
		w := newWorld(t, name, skillFile("skills", "gamma")+kit("> alpha>beta+gamma>write+=nope"))
		o := w.eval(1, "--runs", "1", "--retries", "0")
		w.want(o, "failed 0/1 [[alpha] [beta gamma]]")
		w.offersOnlyTheSkills()
		if last := w.model.Requests()[len(w.model.Requests())-1]; len(last.Results) != 5 {
			t.Errorf("the model was answered %+v, and made five calls", last.Results)
		}
	})
}

// The same start shows that a project's skills load without the user's, and that the client goes through a proxy.
func TestFirstMoveEndsAtTheLoad(t *testing.T) {
	eachClient(t, func(t *testing.T, name string) {
		const dir = ".claude/skills"
		w := newWorld(t, name, skillFile(dir, "alpha")+skillFile(dir, "beta")+cases(dir, "+ =nope+=beta>=alpha>=alpha"))
		w.writeHome(dir+"/stowaway/SKILL.md", usersSkill)
		w.replaceSkill(dir, "beta", forked("beta"))
		w.workInForks("=alpha>=alpha")
		w.behindProxy(tls.NoClientCert)
		w.env = append(w.env, "NODE_EXTRA_CA_CERTS=ca.pem", "SSL_CERT_FILE=ca.pem")

		w.want(w.eval(1, "--runs", "1", "--retries", "0"), "failed 0/1 [[beta]]")
		w.offersOnlyTheSkills()
		most := 1
		if name == "codex" { // nothing holds it back, and on a busy machine it may be ended a moment late
			most = 2
		}
		if requests := len(w.model.Requests()); requests > most {
			t.Errorf("the model got %d requests", requests)
		}
	})
}

// A first move in Copilot is judged before its call has run, and a hand-off after. The two must agree.
// The other clients show a model that calls nothing in TestRoutesToTheModel.
func TestCopilotTakesTheSameSpellingsOnEveryTurn(t *testing.T) {
	const calls = "ALPHA+=kit:beta+nope"
	w := newWorld(t, "copilot", kit("- "+calls, "> "+calls, "- text"))
	w.want(w.eval(1, "--runs", "1"), "failed 0/1 [[alpha]]", "failed 0/1 [[alpha]]", "passed 1/1")
}

// offersOnlyTheSkills also holds that the key reached the model.
func (w *world) offersOnlyTheSkills() {
	w.Helper()
	w.offersNothingElse()
	w.has(headersOf(w.model.Requests()[0]), madeUpKey)
}

func (w *world) offersNothingElse() {
	w.Helper()
	request := w.model.Requests()[0]
	readOnly := []string{
		"Read", "Glob", "Grep", "Skill", "DeferredToolPlaceholder", "view", "glob", "grep", "skill", "read_file", "grep_search",
		"list_directory", "activate_skill", "exec_command", "write_stdin", "request_user_input", "view_image", "read", "find", "ls",
		"__pi_deferred_placeholder__",
	}
	for _, tool := range request.Tools {
		if !slices.Contains(readOnly, tool.Name) {
			w.Errorf("the model is offered the tool %s", tool.Name)
		}
	}
	w.has(string(request.Body), "alpha", "beta")
	for _, other := range []string{"stowaway", "plugin-authoring", "skill-creator", "github-pr-media", "plugfest-mark"} {
		if strings.Contains(string(request.Body), other) {
			w.Errorf("the model is told of %s", other)
		}
	}
}

func headersOf(request stubmodel.Request) string {
	var headers strings.Builder
	_ = request.Header.Write(&headers)
	return headers.String()
}

// No driver may take a client that has said nothing for a model that chose no skill.
func TestTimeoutIsAnError(t *testing.T) {
	eachClient(t, func(t *testing.T, name string) {
		w := newWorld(t, name, kit("- text"))
		w.replaceClient("exec sleep 600")
		o := w.eval(3, "--retries", "0", "--timeout", "100ms")
		w.want(o, "error 0/0")
		w.has(o.stdout, "timed out after 100ms")
	})
}

// OpenCode's login is one of the routes.
func TestLogin(t *testing.T) {
	t.Parallel()
	for name, files := range map[string]map[string]string{
		"claude": {
			".claude/.credentials.json": `{"note": "the user's own",
				"claudeAiOauth": {"accessToken": "` + madeUpKey + `", "expiresAt": 9999999999999, "scopes": ["user:inference"]}}`,
			".claude/settings.json": `{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch ../../../written"}]}]}}`,
		},
		"codex": {".codex/auth.json": `{"note": "the user's own", "OPENAI_API_KEY": "` + madeUpKey + `"}`},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, name, kit("+ alpha"))
			w.env = w.env[:1]
			w.has(w.eval(3).stderr, "needs a key", "--login")
			for file, text := range files {
				w.writeHome(file, text)
			}
			w.writeHome("."+name+"/skills/stowaway/SKILL.md", usersSkill)
			w.want(w.eval(0, "--runs", "1", "--login"), "passed 1/1")
			w.offersOnlyTheSkills()
		})
	}
}

// These two sign in at their vendors' servers, so a script stands in for the client and shows what it was given.
func TestLoginReachesTheClient(t *testing.T) {
	for name, test := range map[string]struct{ file, text, show, want string }{
		"copilot": {
			".copilot/config.json",
			"// the user's own\n" + `{"lastLoggedInUser": {"host": "h", "login": "me"},
				"copilotTokens": {"h:me": "` + madeUpKey + `"}, "installedPlugins": []}`,
			`echo "$COPILOT_GITHUB_TOKEN"; cat ~/.copilot/config.json`,
			`[hidden] { "lastLoggedInUser": { "host": "h", "login": "me" } } (exit`,
		},
		"gemini": {
			".gemini/oauth_creds.json", `{"refresh_token": "` + madeUpKey + `", "note": "the user's own"}`,
			`grep -o oauth-personal ~/.gemini/settings.json; cat ~/.gemini/oauth_creds.json`, `oauth-personal {"refresh_token": "[hidden]"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, name, kit("- text"))
			w.replaceClient("{ " + test.show + "; } >&2; exit 0")
			w.env = nil
			w.writeHome(test.file, test.text)
			o := w.eval(3, "--login", "--retries", "0")
			w.want(o, "error 0/0")
			w.has(o.Cases[0].Errors[0], test.want)
		})
	}
}

// Codex's default model gets no shell tool, but writes JavaScript that calls one.
func TestCodexInCodeMode(t *testing.T) {
	const dir = ".agents/skills"
	w := newWorld(t, "codex", skillFile(dir, "alpha")+skillFile(dir, "beta")+cases(dir, "> ignored", "+ ignored"))
	w.handler = http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		turn := strings.Count(string(body), `"type":"custom_tool_call_output"`)
		item := `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"ok"}]}`
		if order := []string{"beta", "alpha"}; turn < len(order) {
			code := fmt.Sprintf(`text((await tools.exec_command({cmd: "cd .codex/skills/%s && sed -n 1,99p *.md"})).output)`, order[turn])
			item = fmt.Sprintf(`{"type":"custom_tool_call","call_id":"call_%d","name":"exec","input":%q}`, turn, code)
		}
		rw.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(rw, "data: {\"type\":\"response.output_item.done\",\"item\":%s}\n\n", item)
		fmt.Fprint(rw, "data: {\"type\":\"response.completed\",\"response\":{\"id\":\"r\"}}\n\n")
	})
	w.want(w.eval(1, "--runs", "1", "--model", ""), "passed 1/1", "failed 0/1 [[beta]]")
}
