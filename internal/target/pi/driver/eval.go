package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/syntax"
)

const (
	authPath  = ".pi/agent/auth.json"
	limitPath = ".pi/turn-limit.js"

	// pi has no limit on turns. This module ends the run before it can send another request.
	turnLimit = `export default function (pi) {
  let turns = 0;
  pi.on("turn_end", (_event, ctx) => {
    if (++turns >= %d) ctx.abort();
  });
}
`
)

// EvalInfo names the keys of the commonest of pi's providers. Any other works with --login.
func (Driver) EvalInfo() client.EvalInfo {
	return client.EvalInfo{
		Keys: []string{
			"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY", "GEMINI_API_KEY", "OPENROUTER_API_KEY", "AI_GATEWAY_API_KEY",
		},
		Variables: []string{"ANTHROPIC_BASE_URL", "OPENAI_BASE_URL"},
		TellsCost: true,
	}
}

// PluginHome is a folder that Try lists in pi's settings.
func (Driver) PluginHome(name string) string { return ".pi/packages/" + name }

// Try runs one prompt. pi has no tool for skills, so a load is a read of a SKILL.md that succeeds.
func (Driver) Try(ctx context.Context, t *client.Trial) (client.Transcript, error) {
	gateway, err := configureEval(t)
	if err != nil {
		return client.Transcript{}, err
	}
	args := []string{
		"--mode", "json", "--print", "--no-session", "--tools", "read,grep,find,ls",
		"--no-extensions", "--extension", filepath.Join(t.Box.Home, filepath.FromSlash(limitPath)),
		"--approve", // without it, the skills in the project are not loaded
	}
	if t.Model != "" {
		args = append(args, "--model", t.Model) // pi does not understand --model=
		if gateway != "" && !strings.Contains(t.Model, "/") {
			args = append(args, "--provider", gateway) // pi then takes a name that it does not know
		}
	}
	out, err := t.Exec(ctx, args, offline(t.Cache), nil)

	run := readEvalRun(t, string(out.Stdout))
	switch {
	case err != nil:
	case run.failure != "":
		err = client.ModelFailure(run.failure)
	case !run.settled:
		err = t.Unfinished(out)
	}
	return run.Transcript, err
}

// configureEval writes pi's settings. It returns the provider whose address the user has replaced, if any.
func configureEval(t *client.Trial) (gateway string, err error) {
	settings := syntax.NewObject().Set("retry", syntax.NewObject().Set("enabled", syntax.NewBool(false)))
	settings.Set("enableInstallTelemetry", syntax.NewBool(false))
	packages := syntax.NewArray()
	for _, p := range t.Plugins {
		packages.Append(syntax.NewString(p.Dir))
	}
	if t.Account.Login {
		home := t.Account.Folder("PI_CODING_AGENT_DIR", ".pi/agent")
		settings = syntax.Merge(settings, t.Account.UserSettings(filepath.Join(home, "settings.json")).Pick("defaultProvider", "defaultModel"))
		err = errors.Join(
			t.LinkLogin(filepath.Join(home, "auth.json"), authPath),
			t.LinkLogin(filepath.Join(home, "models.json"), modelsPath),
		)
		t.PassReferenced(t.Account.UserSettings(filepath.Join(home, "models.json")), `\$\{?(\w+)`)
	} else {
		gateway, err = configureGateways(t)
	}
	provider, _, isQualified := strings.Cut(t.Model, "/")
	if !isQualified {
		provider = settings.Get("defaultProvider").Str()
	}
	t.ReachProvider(provider)
	return gateway, errors.Join(err,
		t.WriteHome(settingsPath, settings.Set("packages", packages).JSON()),
		t.WriteHome(limitPath, fmt.Sprintf(turnLimit, t.Turns)),
	)
}

// configureGateways gives pi the addresses that other clients take from variables, and returns the first provider that has one.
func configureGateways(t *client.Trial) (first string, err error) {
	providers := syntax.NewObject()
	for _, provider := range [...]string{"anthropic", "openai"} {
		if address := t.Account.Get(strings.ToUpper(provider) + "_BASE_URL"); address != "" {
			providers.Set(provider, syntax.NewObject().SetString("baseUrl", address))
			first = cmp.Or(first, provider)
		}
	}
	return first, t.WriteHome(modelsPath, syntax.NewObject().Set("providers", providers).JSON())
}

type evalEvent struct {
	Type, ToolCallID, ToolName string
	Args                       struct{ Path string }
	IsError                    bool
	Message                    struct {
		Role, Model, StopReason, ErrorMessage string
		Usage                                 struct{ Cost struct{ Total float64 } }
	}
}

// An evalRun is what the events of one trial tell.
type evalRun struct {
	client.Transcript
	failure string // of a request
	settled bool
}

func readEvalRun(t *client.Trial, stdout string) (run evalRun) {
	turn, reads := 0, map[string]string{}
	for e := range client.Events[evalEvent](stdout) {
		switch {
		case e.Type == "message_end" && e.Message.Role == "assistant" && turn < t.Turns:
			turn++
			run.Model, run.Cost = e.Message.Model, run.Cost+e.Message.Usage.Cost.Total
			if e.Message.StopReason == "error" {
				run.failure = cmp.Or(e.Message.ErrorMessage, "the request failed")
			}
		case e.Type == "tool_execution_start" && e.ToolName == "read":
			reads[e.ToolCallID] = fullPath(t, e.Args.Path)
		case e.Type == "tool_execution_end" && !e.IsError && slices.Contains(t.Skills, reads[e.ToolCallID]):
			dir := filepath.Dir(reads[e.ToolCallID])
			run.Loads = append(run.Loads, client.Load{Turn: turn, Name: filepath.Base(dir), Dir: dir})
		case e.Type == "agent_settled":
			run.settled = true
		}
	}
	return run
}

// fullPath returns the file that pi opens for a path as the model wrote it.
func fullPath(t *client.Trial, written string) string {
	written = strings.TrimPrefix(written, "@")
	if below, inHome := strings.CutPrefix(written, "~/"); inHome {
		return filepath.Join(t.Box.Home, below)
	}
	if filepath.IsAbs(written) {
		return filepath.Clean(written)
	}
	return filepath.Join(t.Box.Work, written)
}
