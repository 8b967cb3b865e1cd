package readmarket

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
)

// Shorthand reports a source that names a repository or a package as other tools do, such as github:owner/name.
// Every client takes it for a path. The kinds are those of the source objects that the client accepts.
func Shorthand(p *read.Pass, entry *plugin.Entry, source *syntax.Value, kinds ...string) *diag.Finding {
	root, base := entry.Marketplace.Root, PluginRoot(entry.Marketplace)
	first, _, _ := strings.Cut(source.Text, "/")
	isPath := first == "" || first[0] == '.' || root.FindFold(first) != nil || root.FindFold(path.Join(base, first)) != nil
	if isPath || read.IsURL(source.Text) {
		return nil
	}
	remote, isCertain := expand(source.Text)
	if remote == nil {
		return nil
	}
	object := sourceObject(remote, kinds)
	if !isCertain {
		return p.Report(rule.SourceMissing, source.Span, "%s does not exist", source.Text).
			Help(`for a folder, write "./FOLDER"; for a repository on GitHub, write %s`, object)
	}
	f := p.Report(rule.SourceInvalid, source.Span, "the source %s is a shorthand, but is read as a path", read.Quoted(source.Text))
	if object == "" {
		return f.Help(`use "./FOLDER", or an object whose source is one of %s`, strings.Join(kinds, ", "))
	}
	return f.Help("write %s", object)
}

// expand returns what a shorthand stands for, or nil. A bare owner/name is not certain, since it may be a mistyped folder.
func expand(text string) (remote *plugin.Remote, isCertain bool) {
	if name, ok := strings.CutPrefix(text, "npm:"); ok && name != "" {
		rest, version, _ := strings.Cut(name[1:], "@") // the first @ may start a scope
		return &plugin.Remote{Package: name[:1] + rest, Version: version}, true
	}
	host, rest := "", text
	for _, known := range [...]struct{ prefix, host string }{
		{"github:", "github.com"}, {"gh:", "github.com"}, {"github.com/", "github.com"},
		{"gitlab:", "gitlab.com"}, {"gitlab.com/", "gitlab.com"},
		{"bitbucket:", "bitbucket.org"}, {"bitbucket.org/", "bitbucket.org"},
	} {
		if after, ok := strings.CutPrefix(text, known.prefix); ok {
			host, rest = known.host, after
		}
	}
	remote = &plugin.Remote{}
	if at := strings.IndexAny(rest, "#@"); at >= 0 {
		rest, remote.Ref = rest[:at], rest[at+1:]
	}
	parts := strings.Split(strings.TrimSuffix(rest, "/"), "/")
	if len(parts) < 2 || host == "" && len(parts) > 2 || slices.Contains(parts, "") || !read.MadeOf(rest, "/._-") {
		return nil, false
	}
	remote.Repo = parts[0] + "/" + strings.TrimSuffix(parts[1], ".git")
	remote.Path = strings.Join(parts[2:], "/")
	isCertain = host != ""
	if host == "" {
		host = "github.com"
	}
	remote.URL = "https://" + host + "/" + remote.Repo + ".git"
	if host != "github.com" {
		remote.Repo = ""
	}
	return remote, isCertain
}

// sourceObject spells a remote as an object of one of the kinds. It returns "" if none can hold it.
func sourceObject(remote *plugin.Remote, kinds []string) string {
	kind, fields := "url", fmt.Sprintf(`"url": %q`, remote.URL)
	switch {
	case remote.Package != "":
		kind, fields = "npm", fmt.Sprintf(`"package": %q`, remote.Package)
	case remote.Path != "":
		kind, fields = "git-subdir", fields+fmt.Sprintf(`, "path": %q`, remote.Path)
	case remote.Repo != "" && slices.Contains(kinds, "github"):
		kind, fields = "github", fmt.Sprintf(`"repo": %q`, remote.Repo)
	}
	if !slices.Contains(kinds, kind) {
		return ""
	}
	if remote.Ref != "" {
		fields += fmt.Sprintf(`, "ref": %q`, remote.Ref)
	}
	if remote.Version != "" {
		fields += fmt.Sprintf(`, "version": %q`, remote.Version)
	}
	return fmt.Sprintf(`{"source": %q, %s}`, kind, fields)
}
