package client

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAnEditsPatchHoldsWholeLines(t *testing.T) {
	for _, c := range []struct{ content, old, replacement, want string }{
		{"a\nsay two, twice\nb\n", "two", "2", "-say two, twice\n+say 2, twice\n"},
		{"1\n2\n3\n4\n", "2\n3\n", "", "-2\n-3\n"},
		{"1\n2\n3\n", "2\n", "two ", "-2\n-3\n+two 3\n"},
		{"x y", "y", "z\n\nw", "-x y\n+x z\n+\n+w\n"},
		{"other\n", "absent", "new", "-absent\n+new\n"},
	} {
		edit := Action{Kind: EditAction, Project: t.TempDir(), Path: "f", Old: c.old, New: c.replacement}
		if err := os.WriteFile(filepath.Join(edit.Project, "f"), []byte(c.content), 0o600); err != nil {
			t.Fatal(err)
		}
		want := "*** Begin Patch\n*** Update File: f\n@@\n" + c.want + "*** End Patch\n"
		if got := edit.Patch(); got != want {
			t.Errorf("%q to %q in %q:\n%swant:\n%s", c.old, c.replacement, c.content, got, want)
		}
	}
}
