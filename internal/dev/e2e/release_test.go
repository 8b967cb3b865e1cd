package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/clienttest"
)

// Where the project itself is published, the author's marketplace file leads Claude's users to the source.
const ownMarketplace = `-- .claude-plugin/marketplace.json --
{"name": "acme", "owner": {"name": "Acme"}, "plugins": [{"name": "demo", "source": "./", "version": "1.0.0"}]}
`

func TestTheSecondReleaseArrives(t *testing.T) {
	t.Parallel()
	users := map[string]struct{ install, update []string }{
		"claude": {[]string{"plugin install demo@acme"}, []string{"plugin marketplace update acme", "plugin update demo@acme"}},
		"codex":  {[]string{"plugin add demo@acme"}, []string{"plugin marketplace upgrade"}},
	}
	for _, layout := range []string{"separate", "repository", "in-place"} {
		for name, user := range users {
			t.Run(layout+"/"+name, func(t *testing.T) {
				t.Parallel()
				config := "-- plugfest.yaml --\nlayout: " + layout + "\nversion: 1.0.0\ntargets: [claude, codex]\n"
				dir := clienttest.Write(t, editedPlugin+ownMarketplace+config)
				published := dir
				if layout == "separate" {
					published = filepath.Join(dir, "dist", name)
				}
				s := clienttest.Open(t, driverOf(name), client.Options{RunCode: true})
				plugfest(t, 0, "build", dir)
				url, err := s.Publish(t.Context(), published)
				if err != nil {
					t.Fatal(err)
				}
				runAll(t, s, append([]string{"plugin marketplace add " + url}, user.install...))

				reword(t, dir)
				plugfest(t, 0, "bump", "minor", dir)
				plugfest(t, 0, "build", dir)
				for _, command := range []string{"add --all", "-c user.name=test -c user.email=test@example.com commit --quiet --message=Second"} {
					if err := s.Git(t.Context(), published, strings.Fields(command)...); err != nil {
						t.Fatal(err)
					}
				}
				runAll(t, s, user.update)
				if err := os.RemoveAll(dir); err != nil { // so that the client has only its own copy
					t.Fatal(err)
				}
				if !strings.Contains(offered(t, s), "The second wording.") {
					t.Error("the client does not have the second release")
				}
			})
		}
	}
}

func runAll(t *testing.T, s *client.Session, commands []string) {
	t.Helper()
	for _, command := range commands {
		out, err := s.Exec(t.Context(), strings.Fields(command)...)
		if err != nil || out.ExitCode != 0 {
			t.Fatalf("%s: %v %s", command, err, client.Explain(out))
		}
	}
}
