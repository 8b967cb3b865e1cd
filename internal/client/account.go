package client

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tailscale/hujson"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// An Account is how a client reaches the user's model: the few variables that
// it is given, and with Login, the user's stored sign-in.
type Account struct {
	Login bool
	Home  string // the user's own; set only with Login

	env            []string
	brokenSettings atomic.Pointer[error]

	mu      sync.Mutex
	secrets []string
}

// passed returns the patterns of all the variables that a client is given: its own, and those of proxies and certificate authorities.
func (i EvalInfo) passed() []string {
	return slices.Concat(i.Keys, i.Variables, []string{
		"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY",
		"NODE_EXTRA_CA_CERTS", "NODE_USE_SYSTEM_CA", "SSL_CERT_FILE", "SSL_CERT_DIR",
	})
}

// NewAccount picks from this process's environment what a client needs.
func NewAccount(name string, info EvalInfo, login bool) (*Account, error) {
	a := &Account{Login: login}
	wanted := info.passed()
	if !login {
		a.env = a.take(wanted)
		if !slices.ContainsFunc(info.Keys, a.On) {
			keys := strings.Join(info.Keys, " or ")
			return a, fmt.Errorf("%s needs a key: set %s, or pass --login to use the account that it is signed in to", name, keys)
		}
		return a, nil
	}
	wanted = append(wanted, "USER", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR") // for the keyring
	a.env = slices.DeleteFunc(a.take(wanted), func(variable string) bool {
		key, _, _ := strings.Cut(variable, "=")
		return slices.Contains(info.Keys, key) // a client prefers a key to a login
	})
	var err error
	a.Home, err = os.UserHomeDir()
	return a, err
}

// take returns the variables of this process that match a pattern, and has Redact hide their secrets.
func (a *Account) take(patterns []string) (env []string) {
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); value != "" && matchesAny(patterns, name) {
			a.hideVariable(name, value)
			env = append(env, name+"="+anchored(name, value))
		}
	}
	return env
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(strings.ToUpper(pattern), strings.ToUpper(name)) // a broken pattern matches nothing
		return matches
	})
}

// anchored makes a value absolute if it is the path of a file, since the client runs in another folder.
func anchored(name, value string) string {
	pathNames := []string{"*_FILE", "*_DIR", "*_PATH", "*_BUNDLE", "*_CREDENTIALS", "*_CERT", "*_CERTS", "*_CERTIFICATE", "*_CLIENT_KEY"}
	if !matchesAny(pathNames, name) {
		return value
	}
	full, err := filepath.Abs(value)
	if _, missing := os.Stat(full); err != nil || missing != nil {
		return value
	}
	return full
}

// Admit returns the members of an object of variables, from the user's settings, that say how to reach a model.
func (a *Account) Admit(variables *syntax.Value, info EvalInfo, clouds ...Cloud) *syntax.Value {
	wanted := info.passed()
	for _, cloud := range clouds {
		wanted = append(wanted, cloud.variables...)
	}
	admitted := syntax.NewObject()
	for _, variable := range variables.Fields() {
		if matchesAny(wanted, variable.Key) {
			a.hideVariable(variable.Key, variable.Value.Scalar())
			admitted.Set(variable.Key, variable.Value)
		}
	}
	return admitted
}

// On reports whether the client is given a variable, with a value that does not switch it off.
func (a *Account) On(name string) bool {
	return !slices.Contains([]string{"", "0", "false"}, strings.ToLower(a.Get(name)))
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

// ReadSettings reads a client's JSON file, which may have comments and trailing commas.
// It returns nil for one that is missing or broken.
func ReadSettings(path string) *syntax.Value {
	root, _ := parseSettings(path)
	return root
}

// parseSettings gives no error for a file that is missing or blank. An error never quotes the file, which may hold a key.
func parseSettings(path string) (*syntax.Value, error) {
	file, err := syntax.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	text := strings.TrimPrefix(file.Text, diag.BOM) + "\n" // hujson wants a line break after a last comment
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	standard, err := hujson.Standardize([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("%s is not valid JSON", path)
	}
	root, _ := syntax.ParseJSON(diag.NewFile(file.Path, string(standard)))
	return root, nil
}

// UserSettings is ReadSettings for a file in which the user may have chosen a provider or a model.
// If it is broken no trial starts, since that would measure some other model.
func (a *Account) UserSettings(path string) *syntax.Value {
	root, err := parseSettings(path)
	if err != nil {
		a.brokenSettings.CompareAndSwap(nil, &err)
	}
	return root
}

// ReadLogin is ReadSettings for a file of the user's sign-in. It has Redact hide the tokens in it.
func (a *Account) ReadLogin(path string) *syntax.Value {
	root := ReadSettings(path)
	a.Hide(root)
	return root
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
