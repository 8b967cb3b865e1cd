package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/syntax"
)

// The shell stays, since it is how Codex reads a skill. Codex's own sandbox
// makes it read-only and keeps it off the network.
const evalConfig = `sandbox_mode = "read-only"
approval_policy = "never"
web_search = "disabled"
check_for_update_on_startup = false
analytics = { enabled = false }
feedback = { enabled = false }
agents = { enabled = false }
skills = { bundled = { enabled = false } }
shell_environment_policy = { inherit = "core" }

[features]
apps = false
browser_use = false
computer_use = false
goals = false
hooks = false
image_generation = false
remote_plugin = false
shell_snapshot = false
skill_mcp_dependency_install = false
tool_suggest = false
unbounded_connection_retries = false
`

const (
	evalMarketplace = "plugfest"
	// rolloutPoll is how often the session's record is read for the end of the last turn.
	rolloutPoll = 20 * time.Millisecond
)

// PluginHome is where an installed plugin would be.
func (Driver) PluginHome(name string) string {
	return ".codex/plugins/cache/" + evalMarketplace + "/" + name + "/local"
}

// Try runs one prompt. Codex has no tool for skills, and a model may read one
// with any command, so each SKILL.md gets a mark, and a load is that mark
// reaching the model. Codex has no limit on turns, so it is ended after the last one.
func (d Driver) Try(ctx context.Context, t *client.Trial) (client.Transcript, error) {
	if err := errors.Join(d.configureEval(t), markSkills(t.Skills)); err != nil {
		return client.Transcript{}, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	record := &rollout{home: t.Box.Home, skills: t.Skills, turns: t.Turns}
	var watching sync.WaitGroup
	watching.Go(func() {
		for ctx.Err() == nil {
			time.Sleep(rolloutPoll)
			if record.follow() {
				stop(client.ErrEnough)
			}
		}
	})
	out, err := t.Exec(ctx, t.WithModel("exec", "--skip-git-repo-check", "--json"), nil, nil)
	stop(nil)
	watching.Wait()
	if !record.follow() && err == nil {
		err = t.Unfinished(out)
	}
	return record.Transcript, cmp.Or(err, record.err)
}

func (d Driver) configureEval(t *client.Trial) error {
	route, err := d.signIn(t)
	var settings strings.Builder
	for _, field := range route.Fields() {
		fmt.Fprintf(&settings, "%s = %s\n", field.Key, field.Value.InlineTOML())
	}
	settings.WriteString(evalConfig)
	for _, plugin := range t.Plugins {
		fmt.Fprintf(&settings, "\n[plugins.%s]\nenabled = true\n", syntax.QuoteTOML(plugin.Name+"@"+evalMarketplace))
	}
	return errors.Join(err, t.WriteHome(".codex/config.toml", settings.String()))
}

func mark(index int) string { return fmt.Sprintf("plugfest-mark-%d.", index) }

// markSkills puts a comment at the top of each frontmatter, where the listing does not show it.
func markSkills(files []string) error {
	for i, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		fence, rest, _ := strings.Cut(string(text), "\n")
		if err := os.WriteFile(file, []byte(fence+"\n# "+mark(i)+"\n"+rest), 0o600); err != nil {
			return err
		}
	}
	return nil
}
