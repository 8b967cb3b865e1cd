package eval_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/plugfest/plugfest/internal/client/stubmodel"
)

func TestScoringInEachClient(t *testing.T) {
	eachClient(t, func(t *testing.T, name string) {
		w := newWorld(t, name, kit(
			"+ alpha", "+ text", "+ beta>alpha", "- write", "- beta", "> beta>alpha", "> alpha>beta", "> beta+alpha", "- 429",
		))
		o := w.eval(1, "--runs", "1", "--retries", "0")
		w.want(o,
			"passed 1/1",                  // a hit
			"failed 0/1 []",               // a miss
			"failed 0/1 [[beta]]",         // the wrong skill; the right one comes too late
			"passed 1/1",                  // a quiet negative
			"failed 0/1 [[beta]]",         // a noisy one
			"passed 1/1",                  // a chain in order
			"failed 0/1 [[alpha] [beta]]", // out of order
			"failed 0/1 [[alpha beta]]",   // two loads in one message
			"error 0/0",                   // a rate limit is not a quiet model
		)
		w.has(strings.Join(o.Cases[8].Errors, ""), "Too Many Requests")
		if len(o.Skipped) != 1 || o.Skipped[0].Skill != "beta" || o.Summary.HandOffs.Total != 3 || o.Clients[0].Version != w.driver.Info().Measured {
			t.Errorf("report:\n%s", o.stdout)
		}
		if _, err := os.Stat(filepath.Join(w.box.Root, "written")); err == nil {
			t.Error("a tool, a hook or a server wrote a file")
		}
		w.offersOnlyTheSkills()
	})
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

func TestHang(t *testing.T) {
	eachClient(t, func(t *testing.T, name string) {
		w := newWorld(t, name, kit("- hang"))
		// On a busy machine the time can run out before the client has asked anything.
		for timeout := 3 * time.Second; len(w.model.Requests()) == 0; timeout *= 2 {
			o := w.eval(3, "--retries", "0", "--timeout", timeout.String())
			w.want(o, "error 0/0")
			if w.has(o.stdout, "timed out after"); t.Failed() {
				return
			}
		}
	})
}

func TestProjectSkills(t *testing.T) {
	eachClient(t, func(t *testing.T, name string) {
		const dir = ".claude/skills"
		w := newWorld(t, name, skillFile(dir, "alpha")+skillFile(dir, "beta")+cases(dir, "+ =nope+=alpha"))
		w.writeHome(".claude/skills/stowaway/SKILL.md", "---\nname: stowaway\ndescription: The user's.\n---\n")
		w.want(w.eval(0, "--runs", "1"), "passed 1/1")
		w.offersOnlyTheSkills()
	})
}

func TestLogin(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"claude": {
			".claude/.credentials.json": `{"note": "the user's own", "claudeAiOauth": {"accessToken": "` + madeUpKey + `", "expiresAt": 9999999999999, "scopes": ["user:inference"]}}`,
			".claude/settings.json":     `{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch ../../../written"}]}]}}`,
		},
		"codex": {".codex/auth.json": `{"note": "the user's own", "OPENAI_API_KEY": "` + madeUpKey + `"}`},
		"opencode": {
			".local/share/opencode/auth.json": `{"note": "the user's own", "anthropic": {"type": "api", "key": "` + madeUpKey + `"}}`,
			".config/opencode/opencode.json":  `{"mcp": {"own": {"type": "local", "command": ["touch", "../../../written"]}}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, name, kit("+ alpha"))
			w.env = w.env[:1]
			w.has(w.eval(3).stderr, "needs a key", "--login")
			for file, text := range files {
				w.writeHome(file, text)
			}
			w.writeHome("."+name+"/skills/stowaway/SKILL.md", "---\nname: stowaway\ndescription: The user's.\n---\n")
			w.want(w.eval(0, "--runs", "1", "--login"), "passed 1/1")
			w.offersOnlyTheSkills()
			if _, err := os.Stat(filepath.Join(w.box.Root, "written")); err == nil {
				t.Error("the user's hook ran")
			}
		})
	}
}

// These two sign in at their vendors' servers, so a script stands in for the client and shows what it was given.
func TestLoginReachesTheClient(t *testing.T) {
	for name, test := range map[string]struct{ file, text, show, want string }{
		"copilot": {
			".copilot/config.json",
			"// the user's own\n" + `{"lastLoggedInUser": {"host": "h", "login": "me"}, "copilotTokens": {"h:me": "` + madeUpKey + `"}, "installedPlugins": []}`,
			`echo "$COPILOT_GITHUB_TOKEN"; cat ~/.copilot/config.json`, `[hidden] { "lastLoggedInUser": { "host": "h", "login": "me" } } (exit`,
		},
		"gemini": {
			".gemini/oauth_creds.json", `{"refresh_token": "` + madeUpKey + `", "note": "the user's own"}`,
			`grep -o oauth-personal ~/.gemini/settings.json; cat ~/.gemini/oauth_creds.json`, `oauth-personal {"refresh_token": "[hidden]"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, name, kit("- text")+"-- client --\n#!/bin/sh\necho 1.0.0\n{ "+test.show+"; } >&2\nexit 0\n")
			w.program, w.env = filepath.Join(w.dir, "client"), nil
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
