package client

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// An Account is how a client reaches the user's model: the few variables that
// it is given, and with Login, the user's stored sign-in.
type Account struct {
	Login bool
	Home  string // the user's own; set only with Login

	env []string

	mu      sync.Mutex
	secrets []string
}

// NewAccount picks from this process's environment what a client needs.
func NewAccount(name string, info EvalInfo, login bool) (*Account, error) {
	a := &Account{Login: login}
	wanted := slices.Concat(info.Keys, info.Variables, []string{
		"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "SSL_CERT_DIR",
	})
	if login {
		wanted = append(wanted, "USER", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR") // for the keyring
	}
	for _, variable := range os.Environ() {
		key, value, _ := strings.Cut(variable, "=")
		if value == "" || !slices.ContainsFunc(wanted, func(pattern string) bool { return matches(pattern, strings.ToUpper(key)) }) {
			continue
		}
		a.hideVariable(key, value)
		// A client prefers a key to a login.
		if !login || !slices.Contains(info.Keys, key) {
			a.env = append(a.env, variable)
		}
	}
	var err error
	if login {
		a.Home, err = os.UserHomeDir()
	} else if !slices.ContainsFunc(info.Keys, func(key string) bool { return a.Get(key) != "" }) {
		err = fmt.Errorf("%s needs a key: set %s, or pass --login to use the account that it is signed in to", name, strings.Join(info.Keys, " or "))
	}
	return a, err
}

func matches(pattern, name string) bool {
	prefix, open := strings.CutSuffix(pattern, "*")
	return name == pattern || open && strings.HasPrefix(name, prefix)
}

// Get returns a variable that the client is given, or "".
func (a *Account) Get(name string) string {
	for _, variable := range a.env {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// Folder returns where the user's own copy of a client keeps its settings:
// where a variable says, or else at a path below the user's home.
func (a *Account) Folder(variable, fallback string) string {
	dir, _ := filepath.Abs(cmp.Or(os.Getenv(variable), filepath.Join(a.Home, fallback)))
	return dir
}

// ReadSettings reads a client's JSON file, which may have lines of comment.
// It returns nil for one that is missing or broken.
func ReadSettings(path string) *syntax.Value {
	file, err := syntax.ReadFile(path)
	if err != nil {
		return nil
	}
	var text strings.Builder
	for line := range strings.Lines(file.Text) {
		if !strings.HasPrefix(strings.TrimSpace(line), "//") {
			text.WriteString(line)
		}
	}
	root, _ := syntax.ParseJSON(diag.NewFile(file.Path, text.String()))
	return root
}

// ReadLogin is ReadSettings for a file of the user's sign-in. It has Redact hide the tokens in it.
func (a *Account) ReadLogin(path string) *syntax.Value {
	root := ReadSettings(path)
	a.Hide(root)
	return root
}

// Hide has Redact hide the tokens in some values of the user's settings.
func (a *Account) Hide(values ...*syntax.Value) {
	const shortestToken = 12
	for _, value := range values {
		value.Walk(func(v *syntax.Value) {
			if len(v.Str()) >= shortestToken {
				a.hide(v.Text)
			}
		})
	}
}

// LinkLogin lets a trial use a file of the user's sign-in, if there is one. It
// is linked and not copied, so that a token which the client renews stays valid for the user.
func (t *Trial) LinkLogin(from, homeName string) error {
	if _, err := os.Stat(from); err != nil {
		return nil //nolint:nilerr // the client says so if it is not signed in
	}
	t.Account.ReadLogin(from)
	to := filepath.Join(t.Box.Home, filepath.FromSlash(homeName))
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	return os.Symlink(from, to)
}

func (a *Account) hideVariable(name, value string) {
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
	}
	switch {
	case has("HEADERS"):
		for header := range strings.Lines(value) {
			if words := strings.Fields(strings.Replace(header, ":", " ", 1)); len(words) > 0 {
				a.hide(words[len(words)-1])
			}
		}
	case has("KEY", "TOKEN", "SECRET") && !has("TOKENS"):
		a.hide(value)
	}
	if address, err := url.Parse(value); err == nil && address.Host != "" {
		password, _ := address.User.Password()
		a.hide(cmp.Or(password, address.User.Username()))
		a.hide(address.RawQuery)
	}
}

func (a *Account) hide(secret string) {
	const shortest = 4 // less is a placeholder, and hiding it would garble every message
	a.mu.Lock()
	defer a.mu.Unlock()
	if secret = strings.TrimSpace(secret); len(secret) >= shortest && !slices.Contains(a.secrets, secret) {
		a.secrets = append(a.secrets, secret)
		slices.SortFunc(a.secrets, func(x, y string) int { return len(y) - len(x) }) // one may hold another
	}
}

// Redact takes the account's secrets, and whatever looks like one, out of a client's words.
func (a *Account) Redact(text string) string {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, secret := range a.secrets {
		text = strings.NewReplacer(secret, "[hidden]", url.QueryEscape(secret), "[hidden]").Replace(text)
	}
	return diag.MaskSecrets(text)
}
