package driver

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/syntax"
)

// A reseller is a cloud that serves Anthropic's models, with the variables that send Claude there.
type reseller struct {
	cloud    client.Cloud
	switches []string
}

func resellers() []reseller {
	return []reseller{
		{client.AWS(), []string{"CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_MANTLE", "CLAUDE_CODE_USE_ANTHROPIC_AWS"}},
		{client.GoogleCloud(), []string{"CLAUDE_CODE_USE_VERTEX"}},
		{client.Azure(), []string{"CLAUDE_CODE_USE_FOUNDRY"}},
	}
}

// EvalInfo names the variables of Anthropic's API, of the clouds that resell it, and of gateways in between.
func (Driver) EvalInfo() client.EvalInfo {
	keys := []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"}
	for _, r := range resellers() {
		keys = append(keys, r.switches...)
	}
	return client.EvalInfo{
		Keys: keys,
		Variables: []string{
			"ANTHROPIC_*", "CLOUD_ML_REGION", "VERTEX_REGION_*", "CLAUDE_CODE_SKIP_*_AUTH",
			"CLAUDE_CODE_CLIENT_CERT", "CLAUDE_CODE_CLIENT_KEY", "CLAUDE_CODE_CLIENT_KEY_PASSPHRASE",
			"CLAUDE_CODE_CERT_STORE", "CLAUDE_CODE_PROXY_RESOLVES_HOSTS", "CLAUDE_CODE_GOOGLE_CREDENTIAL_HOSTS",
			// These fit a request to what a gateway accepts.
			"CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS", "CLAUDE_CODE_ATTRIBUTION_HEADER", "CLAUDE_CODE_EXTRA_BODY",
			"CLAUDE_CODE_MAX_OUTPUT_TOKENS", "DISABLE_PROMPT_CACHING*", "API_TIMEOUT_MS",
		},
		TellsCost: true,
	}
}

// signIn returns the further variables, and those of the user's settings, by which Claude reaches its model.
func (d Driver) signIn(t *client.Trial) (env []string, settings *syntax.Value) {
	account := t.Account
	var clouds []client.Cloud
	for _, r := range resellers() {
		// With a login, the switch may be in any of Claude's settings.
		if account.Login || slices.ContainsFunc(r.switches, account.On) {
			clouds = append(clouds, r.cloud)
			t.Reach(r.cloud)
		}
	}
	if !account.Login {
		return nil, syntax.NewObject()
	}

	// The sign-in may be in the system's keychain, which only the real home reaches.
	env = []string{"HOME=" + account.Home, "USERPROFILE=" + account.Home}
	dir := account.Folder("CLAUDE_CONFIG_DIR", ".claude")
	if os.Getenv("CLAUDE_CONFIG_DIR") != "" {
		env = append(env, "CLAUDE_CONFIG_DIR="+dir)
	}
	account.ReadLogin(filepath.Join(dir, ".credentials.json"))

	own := account.UserSettings(filepath.Join(dir, "settings.json"))
	settings = own.Pick("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "proxyAuthHelper", "modelOverrides")
	return env, settings.Set("env", account.Admit(own.Get("env"), d.EvalInfo(), clouds...))
}
