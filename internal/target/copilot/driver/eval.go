package driver

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/syntax"
)

const (
	providerURL = "COPILOT_PROVIDER_BASE_URL"
	// holdTools keeps every tool waiting. Once its tools have run, Copilot sends the next request before it can be ended.
	holdTools = `{"version": 1, "hooks": {"preToolUse": [
  {"type": "command", "bash": "sleep 600", "powershell": "Start-Sleep 600", "timeoutSec": 600}
]}}`
)

// EvalInfo names the variables of GitHub's service, and of a provider of the user's own, which may need no key.
func (Driver) EvalInfo() client.EvalInfo {
	return client.EvalInfo{
		Keys:      []string{"COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN", providerURL},
		Variables: []string{"COPILOT_PROVIDER_*", "COPILOT_MODEL", "COPILOT_GH_HOST", "GH_HOST"},
	}
}

// PluginHome can be anywhere, since each plugin is named on the command line.
func (Driver) PluginHome(name string) string { return "plugins/" + name }

// Try runs one prompt. A load is a call of the skill tool that succeeds.
// Copilot has no limit on turns, so it is ended after the last one. A first move is ended
// sooner, while its calls are held, and a call that names one of Copilot's skills is then a load.
func (Driver) Try(ctx context.Context, t *client.Trial) (client.Transcript, error) {
	env := []string{"COPILOT_AUTO_UPDATE=false", "XDG_CACHE_HOME=" + t.Cache}
	if t.Account.Get(providerURL) != "" {
		env = append(env, "COPILOT_OFFLINE=true")
	}
	reader := &evalReader{turns: t.Turns, held: t.Turns == 1, calls: map[string]client.Load{}}
	settings := syntax.NewObject().Set("disableAllHooks", syntax.NewBool(!reader.held)).
		Set("disabledSkills", t.Disabled("customize-cloud-agent", "discover-resources", "github-pr-media"))
	err := t.WriteHome(".copilot/settings.json", settings.JSON())
	if reader.held && err == nil {
		err = t.WriteHome(".copilot/hooks/hold.json", holdTools)
	}
	if t.Account.Login && err == nil {
		env, err = signIn(t, env)
	}
	if err != nil {
		return client.Transcript{}, err
	}
	args := []string{
		"--output-format", "json", "--available-tools=skill,view,glob,grep,rg", "--allow-all-tools", "--allow-all-paths",
		"--disable-builtin-mcps", "--no-custom-instructions", "--log-level", "none",
	}
	for _, plugin := range t.Plugins {
		args = append(args, "--plugin-dir", plugin.Dir)
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	out, err := t.Exec(ctx, t.WithModel(args...), env, func(line string) {
		reader.read(line)
		if reader.done {
			stop(client.ErrEnough)
		}
	})
	if err == nil && !reader.done {
		err = t.Unfinished(out)
	}
	return reader.Transcript, cmp.Or(err, reader.err)
}

// signIn tells the throwaway home who is signed in, so that Copilot asks the
// keyring. The user's own file cannot be linked: it lists their plugins too.
func signIn(t *client.Trial, env []string) ([]string, error) {
	account := t.Account
	config := account.ReadLogin(filepath.Join(account.Folder("COPILOT_HOME", ".copilot"), "config.json"))
	user := config.Get("lastLoggedInUser")
	if token := config.Get("copilotTokens").Get(user.Get("host").Str() + ":" + user.Get("login").Str()).Str(); token != "" {
		env = append(env, "COPILOT_GITHUB_TOKEN="+token) // on a machine without a keyring
	}
	return append(env, "GH_CONFIG_DIR="+account.Folder("GH_CONFIG_DIR", ".config/gh")), errors.Join(
		t.WriteHome(".copilot/config.json", config.Pick("lastLoggedInUser", "loggedInUsers").JSON()),
		t.LinkLogin(filepath.Join(account.Home, "Library", "Keychains"), "Library/Keychains"),
	)
}
