package client

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestSettingsAreReadAsPeopleSaveThem(t *testing.T) {
	const address = "https://gateway.test/v1"
	for text, want := range map[string]string{
		"// Ours.\n" + `{"url": "` + address + `"}`:               address,
		`{"url": "` + address + `",}`:                             address,
		`{/* Ours. */ "url": "` + address + `"} // The end.`:      address,
		"\uFEFF{\r\n" + `"url": "` + address + "\" // Ours.\r\n}": address,
		`{"url": "` + address + `"`:                               "",
	} {
		path := filepath.Join(t.TempDir(), "settings.jsonc")
		if err := writeFile(path, []byte(text)); err != nil {
			t.Fatal(err)
		}
		if got := ReadSettings(path).Get("url").Str(); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestAccountPassesLittleAndHidesSecrets(t *testing.T) {
	for name, value := range map[string]string{
		"ACME_KEY": "made/up+key", "ACME_URL": "http://me:hunter22@127.0.0.1/v1?sig=signed", "ACME_HEADERS": "X-A: Bearer first-one\nX-B:second-one",
		"ACME_MAX_TOKENS": "4096", "UNRELATED_TOKEN": "unrelated", "HOME": t.TempDir(),
	} {
		t.Setenv(name, value)
	}
	info := EvalInfo{Keys: []string{"ACME_KEY"}, Variables: []string{"ACME_*"}}
	for _, login := range []bool{false, true} {
		account, err := NewAccount("acme", info, login)
		if err != nil {
			t.Fatal(err)
		}
		if slices.Contains(account.env, "UNRELATED_TOKEN=unrelated") || account.Get("ACME_URL") == "" || (account.Get("ACME_KEY") == "") != login {
			t.Errorf("login %t: the wrong variables are passed on", login)
		}
		got := account.Redact("made/up+key made%2Fup%2Bkey hunter22 sig=signed first-one second-one 4096")
		if want := "[hidden] [hidden] [hidden] [hidden] [hidden] [hidden] 4096"; got != want {
			t.Errorf("got %q", got)
		}
	}
}
