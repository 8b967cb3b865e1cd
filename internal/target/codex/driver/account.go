package driver

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/syntax"
)

// EvalInfo names the variables of OpenAI's API.
func (Driver) EvalInfo() client.EvalInfo {
	return client.EvalInfo{
		Keys:      []string{"CODEX_API_KEY", "OPENAI_API_KEY"},
		Variables: []string{"OPENAI_BASE_URL", "OPENAI_ORGANIZATION", "OPENAI_PROJECT", "CODEX_CA_CERTIFICATE"},
	}
}

// signIn returns the settings by which Codex reaches its model, and gives it the variables and files that they need.
func (d Driver) signIn(t *client.Trial) (*syntax.Value, error) {
	account := t.Account
	if !account.Login {
		keys := d.EvalInfo().Keys
		key := keys[slices.IndexFunc(keys, account.On)] // an account has one
		return choose("plugfest", openAI(account.Get("OPENAI_BASE_URL")).SetString("env_key", key)), nil
	}
	dir := account.Folder("CODEX_HOME", ".codex")
	own, err := readConfig(filepath.Join(dir, "config.toml"))
	err = errors.Join(err, t.LinkLogin(filepath.Join(dir, "auth.json"), ".codex/auth.json"))
	if err != nil {
		return nil, err
	}
	if id := own.Get("model_provider").Str(); id != "" && id != "openai" {
		return chooseOwn(t, id, own), nil
	}
	provider := openAI(cmp.Or(account.Get("OPENAI_BASE_URL"), own.Get("openai_base_url").Str()))
	return choose("plugfest", provider.Set("requires_openai_auth", syntax.NewBool(true))), nil
}

// readConfig returns nil if the user has no settings.
func readConfig(path string) (*syntax.Value, error) {
	file, err := syntax.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	settings, fault := syntax.ParseTOML(file)
	if fault != nil {
		return nil, &client.Refusal{Cause: "its settings cannot be read", Message: fmt.Sprintf("%s: %s", path, fault.Message)}
	}
	return settings, nil
}

// openAI stands in for Codex's own provider of that name, whose retries cannot be switched off.
func openAI(baseURL string) *syntax.Value {
	headers := syntax.NewObject().SetString("OpenAI-Organization", "OPENAI_ORGANIZATION").SetString("OpenAI-Project", "OPENAI_PROJECT")
	provider := syntax.NewObject().SetString("name", "plugfest").Set("env_http_headers", headers)
	if baseURL != "" {
		provider.SetString("base_url", baseURL)
	}
	return withoutRetries(provider)
}

func withoutRetries(provider *syntax.Value) *syntax.Value {
	return provider.Set("request_max_retries", syntax.NewNumber(0)).Set("stream_max_retries", syntax.NewNumber(0))
}

// choose returns the settings that select a provider. One that is built in needs no definition.
func choose(id string, definition *syntax.Value) *syntax.Value {
	settings := syntax.NewObject().SetString("model_provider", id)
	if definition != nil {
		settings.Set("model_providers", syntax.NewObject().Set(id, definition))
	}
	return settings
}

// chooseOwn selects the provider that the user's settings do, such as a gateway or Bedrock.
func chooseOwn(t *client.Trial, id string, own *syntax.Value) *syntax.Value {
	provider := own.Get("model_providers").Get(id)
	t.Account.Hide(provider.Get("http_headers"), provider.Get("query_params"), provider.Get("experimental_bearer_token"))
	t.PassSecret(provider.Get("env_key").Str())
	for _, header := range provider.Get("env_http_headers").Fields() {
		t.PassSecret(header.Value.Str())
	}
	if strings.HasPrefix(id, "amazon-bedrock") { // it is built in, and takes no limit on retries
		t.Reach(client.AWS())
	} else if provider.Is(syntax.Object) {
		withoutRetries(provider)
	}
	// Such a provider has its own names for models.
	return syntax.Merge(own.Pick("model"), choose(id, provider))
}
