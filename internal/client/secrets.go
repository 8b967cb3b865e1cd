package client

import (
	"cmp"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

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

// hideVariable has Redact hide what is secret in a variable, going by its name and by the parts of a URL.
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
	case has("KEY", "TOKEN", "SECRET", "PASSWORD") && !has("TOKENS"):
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
	secret = strings.TrimSpace(secret)
	if len(secret) >= shortest && !slices.Contains(a.secrets, secret) {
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

// hideCredentials has Redact hide the secrets in a cloud's file, which is JSON or has lines of NAME = VALUE.
func (a *Account) hideCredentials(file string) {
	for _, field := range ReadSettings(file).Fields() {
		a.hideVariable(strings.ToUpper(field.Key), field.Value.Str())
	}
	text, _ := os.ReadFile(file) // what cannot be read cannot be shown either
	for line := range strings.Lines(string(text)) {
		if name, value, ok := strings.Cut(line, "="); ok {
			a.hideVariable(strings.ToUpper(name), strings.TrimSpace(value))
		}
	}
}
