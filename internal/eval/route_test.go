package eval_test

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/syntax"
)

// A route is a user's way to a model. In its texts, STUB is the address of the test's server.
type route struct {
	client string
	login  bool
	env    string            // separated by spaces
	home   map[string]string // the user's files
	want   []string          // in the path or the headers of the model's request
}

const (
	bedrock    = "CLAUDE_CODE_USE_BEDROCK=1 ANTHROPIC_BEDROCK_BASE_URL=STUB AWS_ENDPOINT_URL=STUB "
	vertex     = "CLAUDE_CODE_USE_VERTEX=1 ANTHROPIC_VERTEX_BASE_URL=STUB ANTHROPIC_VERTEX_PROJECT_ID=acme CLOUD_ML_REGION=global "
	onVertex   = "GOOGLE_VERTEX_BASE_URL=STUB GOOGLE_CLOUD_PROJECT=acme GOOGLE_CLOUD_LOCATION=europe-west4 "
	gcloudFile = ".config/gcloud/application_default_credentials.json"

	awsKeys = "# the user's own\n[work]\naws_access_key_id = WORKKEY\naws_secret_access_key = " + madeUpKey + "\n"
	// googleSignIn is the kind of gcloud's sign-ins that names its own server for tokens.
	googleSignIn = `{"note": "the user's own", "type": "external_account_authorized_user", "audience": "a", "client_id": "c",
		"client_secret": "s", "refresh_token": "` + madeUpKey + `", "token_url": "STUB/token"}`
)

func routes() map[string]route {
	awsProfile := map[string]string{".aws/credentials": awsKeys, ".aws/config": "[profile work]\nregion = eu-west-3\n"}
	return map[string]route{
		"Bedrock profile": {
			client: "claude", env: bedrock + "AWS_PROFILE=work", home: awsProfile,
			want: []string{"Credential=WORKKEY/", "/eu-west-3/bedrock/"},
		},
		"Bedrock single sign-on": {
			client: "claude", env: bedrock + "AWS_PROFILE=work AWS_REGION=eu-west-3",
			home: map[string]string{
				".aws/config": "[profile work]\nsso_session = acme\nsso_account_id = 1\nsso_role_name = r\n" +
					"[sso-session acme]\nsso_start_url = STUB\nsso_region = eu-west-3\n",
				// The name is the SHA-1 of the session's.
				".aws/sso/cache/293abb6b76d7791c0732cc517d38c4b5c734b87f.json": `{"note": "the user's own",
					"accessToken": "` + madeUpKey + `", "expiresAt": "2099-01-01T00:00:00Z"}`,
			},
			want: []string{"Credential=SSOKEY/"},
		},
		"Bedrock gateway": {
			client: "claude", env: bedrock + "AWS_REGION=eu-west-3 CLAUDE_CODE_SKIP_BEDROCK_AUTH=1 ANTHROPIC_CUSTOM_HEADERS=X-Team:tools",
			want: []string{"/model/stub/", "X-Team: tools"},
		},
		"Bedrock in the settings": {
			client: "claude", login: true, env: "ANTHROPIC_BEDROCK_BASE_URL=STUB AWS_ENDPOINT_URL=STUB",
			home: map[string]string{
				".aws/credentials":      awsKeys,
				".claude/settings.json": `{"env": {"CLAUDE_CODE_USE_BEDROCK": "1", "AWS_PROFILE": "work", "AWS_REGION": "eu-west-3"}}`,
			},
			want: []string{"Credential=WORKKEY/"},
		},
		"Vertex gateway": {client: "claude", env: vertex + "CLAUDE_CODE_SKIP_VERTEX_AUTH=1", want: []string{"/projects/acme/"}},
		"Foundry key": {
			client: "claude", env: "CLAUDE_CODE_USE_FOUNDRY=1 ANTHROPIC_FOUNDRY_BASE_URL=STUB ANTHROPIC_FOUNDRY_API_KEY=" + madeUpKey,
			want: []string{madeUpKey},
		},
		"gateway in the settings": {
			client: "claude", login: true,
			home: map[string]string{".claude/settings.json": `{"note": "the user's own", "apiKeyHelper": "echo ` + madeUpKey + `",
				"env": {"ANTHROPIC_BASE_URL": "STUB/acme", "CLAUDE_CODE_SIMPLE": "1"}, "language": "stowaway"}`},
			want: []string{"/acme/v1/messages", madeUpKey},
		},
		"Codex organization": {
			client: "codex", env: "OPENAI_BASE_URL=STUB OPENAI_ORGANIZATION=acme OPENAI_API_KEY=" + madeUpKey,
			want: []string{"Openai-Organization: acme"},
		},
		"Codex gateway": {
			client: "codex", login: true, env: "ACME_PASS=" + madeUpKey + " ACME_TEAM=tools",
			home: map[string]string{".codex/config.toml": "model_provider = 'acme'\ndeveloper_instructions = 'stowaway'\n" +
				"[model_providers.acme]\nname = 'Acme'\nbase_url = 'STUB/acme'\nenv_key = 'ACME_PASS'\nenv_http_headers = {X-Team = 'ACME_TEAM'}\n"},
			want: []string{"/acme/responses", "Bearer " + madeUpKey, "X-Team: tools"},
		},
		"Codex on Bedrock": {
			client: "codex", login: true,
			home: map[string]string{
				".aws/credentials": awsKeys,
				".codex/config.toml": "model_provider = 'amazon-bedrock'\n[model_providers.amazon-bedrock]\nbase_url = 'STUB/v1'\n" +
					"aws = {profile = 'work', region = 'us-west-2'}\n",
			},
			want: []string{"Credential=WORKKEY/"},
		},
		"OpenCode login and gateway": {
			client: "opencode", login: true, env: "ACME_TEAM=tools",
			home: map[string]string{
				".local/share/opencode/auth.json": `{"note": "the user's own", "anthropic": {"type": "api", "key": "` + madeUpKey + `"}}`,
				".config/opencode/opencode.jsonc": `{
					"provider": {"anthropic": {"options": {"baseURL": "STUB/acme", "headers": {"X-Team": "{env:ACME_TEAM}"}}}}, // ours
					"mcp": {"own": {"type": "local", "command": ["touch", "../../../written"]}},
				}`,
				".config/opencode/skills/stowaway/SKILL.md": usersSkill,
			},
			want: []string{"/acme/messages", madeUpKey, "X-Team: tools"},
		},
		"pi gateway": {
			client: "pi", login: true, env: "ACME_PASS=" + madeUpKey,
			home: map[string]string{".pi/agent/models.json": `{"providers": {"acme": {
				"baseUrl": "STUB/acme", "api": "openai-completions", "apiKey": "${ACME_PASS}", "models": [{"id": "stub"}]}}}`},
			want: []string{"/acme/chat/completions", madeUpKey},
		},
		"Qwen gateway": {
			client: "qwen", login: true, env: "ACME_PASS=" + madeUpKey,
			home: map[string]string{".qwen/settings.json": `{"security": {"auth": {"selectedType": "openai"}},
				"modelProviders": {"openai": [{"id": "stub", "baseUrl": "STUB/acme", "envKey": "ACME_PASS"}]}}`},
			want: []string{"/acme/chat/completions", madeUpKey},
		},
		"Gemini on Vertex": {
			client: "gemini", env: onVertex + "GOOGLE_GENAI_USE_VERTEXAI=true", home: map[string]string{gcloudFile: googleSignIn},
			want: []string{"/projects/acme/locations/europe-west4/", "Bearer google-token"},
		},
	}
}

// world returns the machine of a user who has set the route up. Its model answers with text, and calls nothing.
func (r route) world(t *testing.T) *world {
	w := newWorld(t, r.client, kit("- text"))
	w.handler = http.HandlerFunc(w.cloud)
	w.env = strings.Fields(strings.ReplaceAll(r.env, "STUB", w.server.URL))
	for file, text := range r.home {
		w.writeHome(file, strings.ReplaceAll(text, "STUB", w.server.URL))
	}
	return w
}

func TestRoutesToTheModel(t *testing.T) {
	t.Parallel()
	for name, r := range routes() {
		t.Run(name, func(t *testing.T) {
			w := r.world(t)
			w.want(w.eval(0, "--runs", "1", "--retries", "0", fmt.Sprint("--login=", r.login)), "passed 1/1")
			w.offersNothingElse()
			request := w.model.Requests()[0]
			w.has(request.Path+"\n"+headersOf(request), r.want...)
		})
	}
}

func TestBedrockProfileSignsForClientsOfManyProviders(t *testing.T) {
	const env = "AWS_PROFILE=work AWS_REGION=eu-west-3 AWS_ENDPOINT_URL=STUB AWS_ENDPOINT_URL_BEDROCK_RUNTIME=STUB AWS_BEDROCK_FORCE_HTTP1=1"
	for _, name := range []string{"opencode", "pi"} {
		t.Run(name, func(t *testing.T) {
			w := route{client: name, env: env, home: map[string]string{
				".aws/credentials":               awsKeys,
				".config/opencode/opencode.json": `{"provider": {"amazon-bedrock": {"options": {"endpoint": "STUB"}}}}`,
			}}.world(t)
			o := w.eval(3, "--login", "--retries", "0", "--model", "amazon-bedrock/stub")
			w.has(strings.Join(o.Cases[0].Errors, ""), denied, "workkey may not")
		})
	}
}

// A script stands in for the client, and shows what it was given.
func TestCloudsAreReachedOnlyWhenChosen(t *testing.T) {
	const show = `env | grep -oE '^(AWS|GOOGLE|AZURE|OTHER)[A-Z_]*' | sort
		cd; find . | grep -E 'aws|gcloud|ssh'; cat "$AWS_SHARED_CREDENTIALS_FILE"`
	for choice, want := range map[string]string{
		"ANTHROPIC_API_KEY=" + madeUpKey: "result: cat:",
		"CLAUDE_CODE_USE_VERTEX=1":       "result: GOOGLE_APPLICATION_CREDENTIALS cat:",
		"CLAUDE_CODE_USE_BEDROCK=1": "result: AWS_PROFILE AWS_SHARED_CREDENTIALS_FILE ./.aws ./.aws/sso # the user's own " +
			"[work] aws_access_key_id = [hidden] aws_secret_access_key = [hidden] (exit",
	} {
		name, _, _ := strings.Cut(choice, "=")
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "claude", kit("- text"))
			w.replaceClient("{ " + show + "; } >&2; exit 0")
			w.env = []string{"CLAUDE_CODE_USE_BEDROCK=0", choice, "AWS_PROFILE=work", "AZURE_TENANT_ID=t", "GOOGLE_MAPS_KEY=maps", "OTHER=x"}
			for file, text := range map[string]string{".aws/credentials": awsKeys, ".aws/sso/cache/a": "", gcloudFile: "{}", ".ssh/id": ""} {
				w.writeHome(file, text)
			}
			w.has(w.eval(3, "--retries", "0").stdout, want)
			if _, err := os.Stat(filepath.Join(w.box.Home, ".aws/sso/cache/a")); err != nil {
				t.Errorf("the user's file went with the throwaway home: %v", err)
			}
		})
	}
}

func TestLoginStartsNoClientWhoseSettingsAreBroken(t *testing.T) {
	for name, file := range map[string]string{
		"claude": ".claude/settings.json", "gemini": ".gemini/settings.json", "opencode": ".config/opencode/opencode.json",
		"pi": ".pi/agent/settings.json", "qwen": ".qwen/settings.json",
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, name, kit("+ alpha"))
			w.replaceClient("touch " + syntax.QuoteShell(filepath.Join(w.box.Root, "written")))
			w.writeHome(file, `{"note": "the user's own", "key": `+madeUpKey+`}`)
			w.has(w.eval(3, "--login", "--model", "acme/stub").stdout, file+" is not valid JSON")
		})
	}
}

func TestClientCertificate(t *testing.T) {
	w := newWorld(t, "claude", kit("+ alpha"))
	w.behindProxy(tls.RequireAndVerifyClientCert)
	w.has(w.eval(3).stderr, "stopped early: claude: a certificate was refused")

	w.env = append(w.env, "NODE_EXTRA_CA_CERTS=ca.pem")
	w.want(w.eval(3, "--retries", "0"), "error 0/0")

	w.env = append(w.env, "CLAUDE_CODE_CLIENT_CERT=client.pem", "CLAUDE_CODE_CLIENT_KEY=client.key")
	w.want(w.eval(0, "--runs", "1"), "passed 1/1")
}

// Claude takes tokens only from Google's own servers. That it refuses the stub's shows that it has read the user's file.
func TestClaudeReadsTheSignInOfGcloud(t *testing.T) {
	w := route{client: "claude", env: vertex + "GOOGLE_CLOUD_PROJECT=acme", home: map[string]string{gcloudFile: googleSignIn}}.world(t)
	w.has(w.eval(3).Stopped, "This Google credential was refused: token_url")
}

func TestMissingCredentialsStopTheRun(t *testing.T) {
	for name, r := range map[string]route{
		"Bedrock":          {client: "claude", env: bedrock + "AWS_REGION=eu-west-3 AWS_PROFILE=missing"},
		"Vertex":           {client: "claude", env: vertex + "GOOGLE_CLOUD_PROJECT=acme"},
		"Gemini on Vertex": {client: "gemini", env: onVertex + "GOOGLE_GENAI_USE_VERTEXAI=true"},
	} {
		t.Run(name, func(t *testing.T) {
			if o := r.world(t).eval(3, "--retries", "0"); !strings.Contains(o.Stopped, "the client has no working credentials") {
				t.Errorf("the run went on after %q", o.Cases[0].Errors)
			}
		})
	}
}
