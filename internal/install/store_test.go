package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRecordFormats(t *testing.T) {
	for text, want := range map[string]string{
		`{"formatVersion": 1, "clients": {"codex": {"program": "/bin/codex", "plugins": {"demo": "00ff"}}}}`: "",
		`{"formatVersion": 2, "clients": []}`:              "upgrade plugfest",
		`{"formatVersion": 1, "clients": {"codex": null}}`: "not a record",
		`{"formatVersion": 1, "clie`:                       "not a record",
	} {
		store := &Store{Dir: t.TempDir()}
		if err := os.WriteFile(filepath.Join(store.Dir, recordName), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		rec, err := store.load()
		switch {
		case want == "" && (err != nil || rec.Clients["codex"].Plugins["demo"] != "00ff"):
			t.Errorf("%s: got %+v, %v", text, rec, err)
		case want != "" && (err == nil || !strings.Contains(err.Error(), want)):
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
