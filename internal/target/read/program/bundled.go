package program

import (
	"path"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/tree"
)

// Bundled reports why argument i cannot be the plugin's file rel. It returns the file, if there is one.
func Bundled(p *read.Pass, plug *plugin.Plugin, c Call, i int, rel string, missing *diag.Rule) (*tree.Node, *diag.Finding) {
	file, f := locate.Resolve(p, plug.Dir, rel, c[i].At, missing)
	switch {
	case f != nil:
		return nil, f
	case file.Fault != nil:
		return nil, p.Report(missing, c[i].At, "%s %s", rel, tree.Unreadable(file.Fault))
	case file.IsDir() && i == 0:
		return nil, p.Report(missing, c[i].At, "%s is a folder, not a program", read.Quoted(path.Clean(rel)))
	case file.IsFile() && (i == 0 || i == c.Script()):
		return file, CheckScript(p, file, i == 0, IsShell(c[0].Text))
	}
	return file, nil
}

// InAuthorsHome reports a program's path that is true only on the machine where it was written.
func InAuthorsHome(p *read.Pass, arg Argument) *diag.Finding {
	text := strings.ReplaceAll(arg.Text, `\`, "/")
	inHome := strings.HasPrefix(text, "/home/") || strings.HasPrefix(strings.TrimPrefix(text, "C:"), "/Users/")
	if !inHome || strings.Contains(text, "$") {
		return nil
	}
	return p.Report(rule.PathOutsidePlugin, arg.At, "%s is in one user's home folder, outside the plugin", read.Quoted(arg.Text)).
		Help("move it into the plugin")
}

// ShipsFile reports whether a relative path names a file of the plugin.
func ShipsFile(plug *plugin.Plugin, rel string) bool {
	return !tree.Escapes(rel) && plug.Dir.Find(rel).IsFile()
}

// RelativePath reports a path to a bundled file that the client resolves against the user's folder.
func RelativePath(p *read.Pass, rel string, at diag.Span) *diag.Finding {
	return p.Report(rule.RelativePath, at, "%s is looked for in the user's folder, not in the plugin", read.Quoted(rel))
}

// CheckScript reports a bundled script that cannot start, directly or under a shell.
func CheckScript(p *read.Pass, file *tree.Node, direct, byShell bool) *diag.Finding {
	var fault *diag.Finding
	if direct && !file.Blob.Executable() && tree.HasModes {
		fault = p.Report(rule.ScriptNotExecutable, file.At(), "the script is run directly but is not executable").
			So("it fails to start").Help("chmod +x, and commit the mode").
			Fixed(&diag.Fix{Title: "Make the script executable", MakeExecutable: true})
	}
	content, err := file.Blob.Read()
	if err != nil {
		return fault // a large binary is no fault
	}
	first, _, _ := strings.Cut(content.Text, "\n")
	returnsMatter := byShell || direct && strings.HasPrefix(first, "#!")
	if !returnsMatter || !strings.HasSuffix(first, "\r") {
		return fault
	}
	fix := diag.Replace(content.Span(0, len(content.Text)), strings.ReplaceAll(content.Text, "\r\n", "\n"))
	return p.Report(rule.ScriptCRLF, content.Span(len(first)-1, len(first)),
		"the script has CRLF line endings, which a shell takes as part of each line").
		Help("save it with LF line endings").Fixed(fix.Titled("Use LF line endings"))
}
