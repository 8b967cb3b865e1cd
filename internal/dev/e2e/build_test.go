package e2e

import (
	"path/filepath"
	"testing"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/clienttest"
)

func TestExamplePassesClaudesStrictValidator(t *testing.T) {
	t.Parallel()
	s, built := clienttest.Open(t, driverOf("claude"), client.Options{}), filepath.Join(build(t, example(t)), "claude")
	for _, dir := range []string{example(t), built, filepath.Join(built, "plugins", "release-notes")} {
		if out, err := s.Exec(t.Context(), "plugin", "validate", "--strict", dir); err != nil || out.ExitCode != 0 {
			t.Errorf("%s: %v\n%s%s", dir, err, out.Stdout, out.Stderr)
		}
	}
}
