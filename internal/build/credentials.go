package build

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/tree"
)

// What a file that is withheld can be.
const (
	environmentFile = "an environment file"
	loginFile       = "a file of logins"
	privateKey      = "a private key"
	localSettings   = "a file of one person's settings"
)

// withheld says why a file does not ship unless it is named outright, or returns nil.
// A link is judged by its own name and by its destination's.
func withheld(n *tree.Node) *diag.Finding {
	kind := credentialKind(n.Path, n.Blob)
	if kind == "" && n.LinkBelow(nil) != nil {
		kind = credentialKind(filepath.ToSlash(n.Blob.Disk), n.Blob)
	}
	if kind == "" {
		return nil
	}
	f := diag.New(rule.CredentialFile, n.At(), "this is %s, so it is left out", kind).
		Help("have git ignore it, or exclude it; to ship it, name it in the overrides of %s", project.FileName)
	// Nobody expects these to ship, so they deserve a warning only with a secret in them.
	expected := kind == localSettings || kind == environmentFile && strings.HasPrefix(n.Name, ".env")
	if expected && !holdsSecret(smallText(n.Blob)) {
		f.As(diag.Note)
	}
	return f
}

// credentialKind returns what a file is, if it is known to hold credentials.
func credentialKind(file string, blob *tree.Blob) string {
	dir, name := path.Split(strings.ToLower(file))
	name = withoutBackupEnding(name)
	switch name {
	case ".netrc", "_netrc", ".pypirc", ".git-credentials", ".pgpass", ".htpasswd", ".vault-token", ".dockercfg",
		".credentials.json":
		return loginFile
	case ".npmrc", ".yarnrc", ".yarnrc.yml":
		if holdsSecret(smallText(blob)) {
			return loginFile
		}
	case "id_rsa", "id_dsa", "id_ecdsa", "id_ecdsa_sk", "id_ed25519", "id_ed25519_sk":
		return privateKey
	case ".claude.json", "claude.local.md":
		return localSettings
	}
	folder := path.Base(dir)
	switch folder + "/" + name {
	case ".aws/credentials", ".docker/config.json", ".kube/config", ".cargo/credentials", ".cargo/credentials.toml",
		".gem/credentials", "gh/hosts.yml", "gcloud/application_default_credentials.json",
		".codex/auth.json", ".gemini/oauth_creds.json", ".qwen/oauth_creds.json":
		return loginFile
	}
	switch {
	case name == "settings.local.json" && strings.Contains("/"+dir, "/."): // in a client's hidden folder
		return localSettings
	case isEnvironmentFile(name):
		return environmentFile
	case isPrivateKey(name, blob):
		return privateKey
	}
	return ""
}

// withoutBackupEnding returns the name of the file that an editor or a person made a copy of.
func withoutBackupEnding(name string) string {
	name = strings.Trim(name, "~#")
	for _, ending := range [...]string{".bak", ".backup", ".old", ".orig", ".save", ".swp", " copy"} {
		name = strings.TrimSuffix(name, ending)
	}
	return name
}

// isEnvironmentFile knows .env, .env.local, .env-prod, .envrc and prod.env, but not their templates.
func isEnvironmentFile(name string) bool {
	rest, dotted := strings.CutPrefix(name, ".env")
	rest = strings.TrimPrefix(rest, "rc")
	dotted = dotted && (rest == "" || strings.ContainsAny(rest[:1], ".-_ 0123456789"))
	if !dotted && !strings.HasSuffix(strings.TrimSuffix(name, ".local"), ".env") && name != ".dev.vars" && name != ".flaskenv" {
		return false
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(".-_", r) })
	return !slices.Contains(words, "example") && !slices.Contains(words, "sample") && !slices.Contains(words, "template")
}

var keyBlock = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(?s:.{0,200}?)[A-Za-z0-9+/]{40}`)
})

// isPrivateKey is true of a key file under any name, but not of a page or a program that quotes one.
func isPrivateKey(name string, blob *tree.Blob) bool {
	text := strings.TrimLeft(strings.TrimPrefix(smallText(blob), diag.BOM), " \r\n")
	switch path.Ext(name) {
	case ".p12", ".pfx", ".jks", ".keystore", ".ppk":
		return true
	case ".json": // a service account
		return strings.Contains(text, `"private_key"`) && keyBlock().MatchString(text)
	case ".pem", ".key":
		return strings.Contains(text, "PRIVATE KEY-----")
	}
	return strings.HasPrefix(text, "-----BEGIN ") && strings.Contains(text, "PRIVATE KEY")
}

var registryLogin = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)^[^#;\n]*(?:_auth|_password|authToken|authIdent)"?[ \t]*[=: ][ \t]*["']?[^\s"'$=]`)
})

func holdsSecret(text string) bool {
	return registryLogin().MatchString(text) || diag.MaskSecrets(text) != text
}

// smallText returns a file's text, or "" if it is too large to be a key or a settings file.
func smallText(blob *tree.Blob) string {
	if size, _, _ := blob.Stat(); size > maxHeldSize {
		return ""
	}
	return blob.Text()
}
