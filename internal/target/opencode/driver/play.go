package driver

import (
	"cmp"
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/target/opencode/js"
)

// refused starts what the built module says when a hook refuses a call or a prompt.
const refused = "Blocked by a hook of the plugin "

// Play runs a turn. With a title, OpenCode does not ask the model for one.
// The prompt goes to standard input, since an argument with a space would gain quotes.
func (Driver) Play(ctx context.Context, s *client.Session, turn client.Turn, seen *client.Observation) error {
	args := []string{"run", "--title=plugfest", "--format=json", "--auto", "--print-logs", "--log-level=WARN"}
	prompt := cmp.Or(turn.Prompt, "hi")
	if slash := turn.Slash; slash != nil {
		args, prompt = append(args, "--command="+commandName(slash, seen.Plugins)), slash.Arguments
	}
	env := []string{stubSettings(s, cmp.Or(turn.Model, "stub")), "PLUGFEST_LOGS=" + s.Logs}
	turn.Env = slices.Concat(env, turn.Env)
	return s.Converse(ctx, turn, seen, prompt, args...)
}

// commandName puts the plugin's name first where its package does, to keep clear of one of OpenCode's own commands.
func commandName(slash *client.Slash, installed []client.Plugin) string {
	qualified := slash.Plugin + ":" + slash.Name
	for _, p := range installed {
		data := client.ReadStrictJSON(filepath.Join(p.Dir, filepath.FromSlash(js.Module.DataPath())))
		if data.Get("commands").Has(qualified) || data.Get("skillCommands").Has(qualified) {
			return qualified
		}
	}
	return slash.Name
}

// Limit knows what OpenCode cannot do whatever a plugin does.
func (Driver) Limit(action client.Action, _ bool) string {
	if action.Kind == client.AgentAction && action.InAgent {
		return "a subagent cannot start another"
	}
	return ""
}

// Lacks looks for the one program that OpenCode would download.
func (Driver) Lacks(action client.Action) string {
	if action.Kind == client.SkillAction {
		if _, err := exec.LookPath("rg"); err != nil {
			return "it needs ripgrep on PATH to load a skill, since it cannot download that here"
		}
	}
	return ""
}

// Fate reads the start of the result.
func (Driver) Fate(exchange client.Exchange, _ *client.Observation) client.Fate {
	result, kind := exchange.Result, exchange.Action.Kind
	isDenied := strings.HasPrefix(result, "The user has specified a rule which prevents you")
	switch {
	case strings.HasPrefix(result, refused):
		return client.Refused
	case strings.Contains(result, "Model tried to call unavailable tool "), isDenied:
		return client.Unoffered
	case kind == client.SkillAction && strings.HasPrefix(result, `Skill "`):
		return client.Unoffered
	}
	return client.Ran
}

// RefusedPrompt looks for the notice that the built module gives the user.
func (Driver) RefusedPrompt(seen *client.Observation) bool {
	return strings.Contains(seen.Stderr, refused)
}
