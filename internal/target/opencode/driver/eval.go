package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/syntax"
)

// providers are those that OpenCode reaches by one variable. The first that is set gets a model whose name has no provider.
var providers = []struct{ id, key string }{
	{"anthropic", "ANTHROPIC_API_KEY"}, {"openai", "OPENAI_API_KEY"}, {"google", "GOOGLE_GENERATIVE_AI_API_KEY"},
	{"google", "GEMINI_API_KEY"}, {"openrouter", "OPENROUTER_API_KEY"}, {"opencode", "OPENCODE_API_KEY"},
}

// EvalInfo names the variables of the usual providers. Any other is reached with the user's login.
func (Driver) EvalInfo() client.EvalInfo {
	info := client.EvalInfo{Variables: []string{"ANTHROPIC_BASE_URL", "OPENAI_BASE_URL"}, TellsCost: true}
	for _, provider := range providers {
		info.Keys = append(info.Keys, provider.key)
	}
	return info
}

// PluginHome can be anywhere, since the settings name each plugin's skills.
func (Driver) PluginHome(name string) string { return "plugins/" + name }

// Try runs one prompt. A load is a call of the skill tool that completes.
// The observer holds back any request after the last turn, and OpenCode is then ended.
func (Driver) Try(ctx context.Context, t *client.Trial) (client.Transcript, error) {
	settings, err := evalSettings(t)
	for name, text := range homeFiles() {
		err = errors.Join(err, t.WriteHome(name, text))
	}
	if err != nil {
		return client.Transcript{}, err
	}
	env := append(quietEnv(), "OPENCODE_CONFIG_CONTENT="+settings.JSON(), "XDG_CACHE_HOME="+t.Cache)
	env = append(env, "PLUGFEST_REQUESTS="+strconv.Itoa(t.Turns))
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	reader := &evalReader{turns: t.Turns}
	// The model is in the settings, with its provider.
	out, err := t.Exec(ctx, []string{"run", "--title=plugfest", "--format=json"}, env, func(line string) {
		if reader.read(line); reader.done {
			stop(client.ErrEnough)
		}
	})
	if err == nil && !reader.done && (reader.finished == 0 || out.ExitCode != 0) {
		err = t.Unfinished(out)
	}
	return reader.Transcript, cmp.Or(err, reader.err)
}

// evalSettings returns the settings of a trial: its model, its skills, and tools that only read.
func evalSettings(t *client.Trial) (*syntax.Value, error) {
	settings, err := signIn(t)
	if t.Model != "" {
		chooseModel(t, settings)
	}
	provider, _, _ := strings.Cut(settings.Get("model").Str(), "/")
	t.ReachProvider(provider)
	t.PassReferenced(settings, `\{env:(\w+)\}`)
	var folders []string
	for _, plugin := range t.Plugins {
		folders = append(folders, filepath.Join(plugin.Dir, "skills"))
	}
	skills := syntax.NewObject().SetString("*", "allow")
	for _, name := range t.Disabled("customize-opencode").Strings() {
		skills.SetString(name, "deny")
	}
	permission := syntax.NewObject().SetString("*", "deny").Set("skill", skills)
	for _, tool := range [...]string{"read", "glob", "grep", "external_directory"} {
		permission.SetString(tool, "allow")
	}
	settings.Set("skills", syntax.NewObject().Set("paths", syntax.NewStrings(folders...)))
	return settings.Set("permission", permission).Set("snapshot", syntax.NewBool(false)), err
}

// signIn links the user's stored keys, and returns those of their settings that say how to reach a model.
func signIn(t *client.Trial) (*syntax.Value, error) {
	settings, account := syntax.NewObject(), t.Account
	if !account.Login {
		return settings, nil
	}
	for _, name := range [...]string{"opencode.json", "opencode.jsonc"} {
		given := account.UserSettings(filepath.Join(account.Folder("XDG_CONFIG_HOME", ".config"), "opencode", name))
		account.Hide(given)
		settings = syntax.Merge(settings, given.Pick("provider", "model"))
	}
	stored := filepath.Join(account.Folder("XDG_DATA_HOME", ".local/share"), "opencode", "auth.json")
	return settings, t.LinkLogin(stored, ".local/share/opencode/auth.json")
}

// chooseModel also declares the model, so that one which is not in OpenCode's list is tried all the same.
func chooseModel(t *client.Trial, settings *syntax.Value) {
	provider, model, isQualified := strings.Cut(t.Model, "/")
	if !isQualified {
		i := slices.IndexFunc(providers, func(p struct{ id, key string }) bool { return t.Account.Get(p.key) != "" })
		provider, model = providers[max(i, 0)].id, t.Model
	}
	nest := func(key string, value *syntax.Value) *syntax.Value { return syntax.NewObject().Set(key, value) }
	declared := nest(provider, nest("models", nest(model, syntax.NewObject())))
	settings.SetString("model", provider+"/"+model).Set("provider", syntax.Merge(declared, settings.Get("provider")))
}

// An evalReader follows the events until the model has had its turns, or has failed.
type evalReader struct {
	client.Transcript
	turns int

	finished int // how many of the model's messages have ended
	done     bool
	err      error
}

func (r *evalReader) read(line string) {
	if r.done {
		return
	}
	for e := range client.Events[event](line) {
		switch state := e.Part.State; e.Type {
		case "loaded":
			r.Model = e.Model
		case "tool_use":
			if e.Part.Tool == "skill" && state.Status == "completed" {
				r.Loads = append(r.Loads, client.Load{Turn: r.finished + 1, Name: state.Metadata.Name, Dir: state.Metadata.Dir})
			}
		case "step_finish":
			r.finished++
			r.Cost += e.Part.Cost
			r.done = r.finished >= r.turns
		case "retry": // left alone, OpenCode would try again and again
			r.done, r.err = true, client.ModelFailure(e.Message)
		case "error":
			message := cmp.Or(e.Error.Data.Message, e.Error.Name)
			if status := e.Error.Data.StatusCode; status != 0 {
				message = fmt.Sprint(status, " ", message)
			}
			r.done, r.err = true, client.ModelFailure(message)
		}
	}
}
