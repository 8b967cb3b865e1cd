package client

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/plugfest/plugfest/internal/syntax"
)

// A Cloud says where a provider's SDK, in whichever client, looks for the user's credentials.
type Cloud struct {
	variables []string
	// files maps a variable to the file that the SDK reads if it is not set. The SDK would look for that in the throwaway home.
	files map[string]string
	// folders are below the home, and no variable can move them. The SDK renews the tokens in them.
	folders []string
}

// AWS is the cloud of Bedrock.
func AWS() Cloud {
	return Cloud{
		variables: []string{"AWS_*"},
		files: map[string]string{
			"AWS_CONFIG_FILE":             inUserHome(".aws/config"),
			"AWS_SHARED_CREDENTIALS_FILE": inUserHome(".aws/credentials"),
		},
		folders: []string{".aws/sso", ".aws/login"},
	}
}

// GoogleCloud is the cloud of Vertex AI.
func GoogleCloud() Cloud {
	gcloud := inUserHome(".config/gcloud")
	if runtime.GOOS == "windows" {
		gcloud = filepath.Join(os.Getenv("APPDATA"), "gcloud")
	}
	signIn := filepath.Join(cmp.Or(os.Getenv("CLOUDSDK_CONFIG"), gcloud), "application_default_credentials.json")
	return Cloud{
		variables: []string{
			"GOOGLE_APPLICATION_CREDENTIALS", "GOOGLE_CLOUD_*", "GOOGLE_EXTERNAL_ACCOUNT_*", "GCLOUD_PROJECT",
			"GCE_METADATA_*", "METADATA_SERVER_DETECTION", "GOOGLE_VERTEX_*", "VERTEX_LOCATION",
		},
		files: map[string]string{"GOOGLE_APPLICATION_CREDENTIALS": signIn},
	}
}

// Azure is the cloud of Foundry. Its command-line tool finds its sign-in by a variable.
func Azure() Cloud {
	return Cloud{variables: []string{"AZURE_*"}, files: map[string]string{"AZURE_CONFIG_DIR": inUserHome(".azure")}}
}

// inUserHome returns a path below the user's own home, or "" if they have none.
func inUserHome(name string) string {
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, filepath.FromSlash(name))
}

// Pass gives the client further variables of the user's, if they are set. A * matches any part of a name.
func (t *Trial) Pass(patterns ...string) {
	t.env = append(t.env, t.Account.take(patterns)...)
}

// PassSecret gives the client a variable that the user's settings for a provider name. It may hold a key, whatever its name.
func (t *Trial) PassSecret(name string) {
	t.Pass(name)
	t.Account.Hide(syntax.NewString(os.Getenv(name)))
}

// PassReferenced calls PassSecret for each variable that a text in the settings refers to.
// The pattern is the client's syntax for that, and its one group is the name.
func (t *Trial) PassReferenced(settings *syntax.Value, pattern string) {
	reference := regexp.MustCompile(pattern)
	settings.Walk(func(v *syntax.Value) {
		for _, match := range reference.FindAllStringSubmatch(v.Str(), -1) {
			t.PassSecret(match[1])
		}
	})
}

// ReachProvider is Reach for a client that knows many providers, and calls the clouds by their usual ids.
func (t *Trial) ReachProvider(id string) {
	switch {
	case strings.HasPrefix(id, "amazon-bedrock"):
		t.Reach(AWS())
	case strings.HasPrefix(id, "google-vertex"):
		t.Reach(GoogleCloud())
	case strings.HasPrefix(id, "azure"):
		t.Reach(Azure())
	}
}

// Reach gives the client the user's credentials for a cloud. A driver calls it only if the model is in that cloud.
func (t *Trial) Reach(cloud Cloud) {
	t.Pass(cloud.variables...)
	for variable, usual := range cloud.files {
		file := anchored(variable, cmp.Or(os.Getenv(variable), usual))
		if _, err := os.Stat(file); err == nil {
			t.env = append(t.env, variable+"="+file)
			t.Account.hideCredentials(file)
		}
	}
	for _, folder := range cloud.folders {
		// Windows may refuse a link. Only single sign-on is then lost, and the client says so if it needs that.
		_ = t.LinkLogin(inUserHome(folder), folder)
	}
}
