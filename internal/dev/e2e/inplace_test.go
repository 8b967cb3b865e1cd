package e2e

import (
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/clienttest"
)

// One install and one turn for each client.
// The source leaves agents/ and hooks/hooks.json free, which are the only places that Gemini reads.
func TestInPlaceServesEveryClientFromOneURL(t *testing.T) {
	t.Parallel()
	dir := unpack(t, "inplace")
	plugfest(t, 0, "build", dir, "--layout", "in-place")
	inEveryClient(t, func(t *testing.T, name string) {
		s := clienttest.Open(t, driverOf(name), client.Options{RunCode: true})
		installAsTold(t, s, dir, name)
		seen, err := s.Run(t.Context(), client.Turn{Actions: []client.Action{client.Shell("echo forbidden-word")}})
		if err != nil {
			t.Fatal(err)
		}
		if len(seen.Results) != 1 || !strings.Contains(seen.Results[0], "guard-reason") {
			t.Errorf("the guard did not refuse the call: %q", seen.Results)
		}
		offer := seen.Offer().Text()
		for _, description := range []string{"Needs no translation.", "Needs a translation."} {
			if n := strings.Count(offer, description); n != 1 {
				t.Errorf("the skill %q is offered %d times", description, n)
			}
		}
		if strings.Count(offer, "Ships a change.") > 1 {
			t.Error("the command is offered twice")
		}
		if _, isAgent := seen.Find(client.Agent, "demo", "reviewer"); !isAgent && !strings.Contains(offer, "Reviews a change.") {
			t.Errorf("the agent is not offered: %+v", seen.Items)
		}
		if len(seen.Servers) != 1 || seen.Servers[0].Status != client.Connected {
			t.Errorf("the server should be connected: %+v", seen.Servers)
		}
	})
}
