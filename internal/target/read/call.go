package read

import (
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/tree"
)

// An argument is one word of a call; its text is empty if only running it would tell.
type argument struct {
	text string
	at   diag.Span
}

// A call is a program and its arguments.
type call []argument

func isShell(program string) bool {
	return slices.Contains([]string{"sh", "bash", "zsh", "dash", "source", "."}, path.Base(program))
}

func isInterpreter(program string) bool {
	return isShell(program) || slices.Contains([]string{"python", "py", "node", "bun", "deno", "ruby", "perl", "php", "tsx", "ts-node", "uv", "pwsh", "cat"},
		strings.TrimRight(path.Base(program), "0123456789."))
}

func isScriptName(name string) bool {
	return slices.Contains([]string{".sh", ".bash", ".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".rb", ".pl", ".php", ".ps1", ".jar", ".dll"}, path.Ext(name))
}

// unwrapped returns the call without the programs that only start another.
func (c call) unwrapped() call {
	for len(c) > 1 {
		switch program := path.Base(c[0].text); {
		case program == "exec", program == "env", program == "nohup", strings.Contains(c[0].text, "="):
			c = c[1:]
		case (program == "npx" || program == "bunx") && isInterpreter(c[1].text):
			c = c[1:]
		case len(c) > 2 && !strings.HasPrefix(c[1].text, "-") && program == "timeout", len(c) > 2 && program == "npx" && isInterpreter(c[2].text):
			c = c[2:]
		default:
			return c
		}
	}
	return c
}

// inline returns the command line that a shell is given with -c.
func (c call) inline() (argument, bool) {
	for i := 1; i+1 < len(c) && isShell(c[0].text) && strings.HasPrefix(c[i].text, "-"); i++ {
		if flags := c[i].text[1:]; Made(flags, "") && strings.Contains(flags, "c") {
			return c[i+1], true
		}
	}
	return argument{}, false
}

// script returns which argument an interpreter runs: 0 if the call is no interpreter's, -1 if it runs no file.
func (c call) script() int {
	if !isInterpreter(c[0].text) {
		return 0
	}
	if _, inline := c.inline(); inline {
		return -1
	}
	for i := 1; i < len(c); i++ {
		switch word := c[i].text; word {
		case "-c", "-m", "--cwd", "--directory":
			return -1
		case "-e":
			if !isShell(c[0].text) {
				return -1
			}
		case "-o", "-euo", "-eo", "-W", "-X", "-r", "--require", "--import", "--loader", "--with", "--project", "--python", "--config", "--env-file", "-ExecutionPolicy":
			i++ // the flag's value
		case "run", "python", "python3":
		default:
			if !strings.HasPrefix(word, "-") {
				return i
			}
		}
	}
	return -1
}

// needs reports whether the call fails without the bundled file rel, which it does not run itself.
func (c call) needs(rel string) bool {
	tolerant := []string{"test", "[", "echo", "printf", "rm", "touch", "tee", "cp", "mv", "ln"}
	return tree.Escapes(rel) || isScriptName(rel) && !slices.Contains(tolerant, c[0].text)
}

// bundled reports why argument i cannot be the plugin's file rel. It returns the file, if there is one.
func (p *Pass) bundled(plug *plugin.Plugin, c call, i int, rel string, missing *diag.Rule) (*tree.Node, *diag.Finding) {
	file, f := p.resolve(plug.Dir, rel, c[i].at, missing)
	switch {
	case f != nil:
		return nil, f
	case file.Fault != nil:
		return nil, p.Report(missing, c[i].at, "%s %s", rel, tree.Unreadable(file.Fault))
	case file.IsDir() && i == 0:
		return nil, p.Report(missing, c[i].at, "%s is a folder, not a program", Quoted(path.Clean(rel)))
	case file.IsFile() && (i == 0 || i == c.script()):
		return file, p.CheckScript(file, i == 0, isShell(c[0].text))
	}
	return file, nil
}

// inAuthorsHome reports a program's path that is true only on the machine where it was written.
func (p *Pass) inAuthorsHome(arg argument) *diag.Finding {
	text := strings.ReplaceAll(arg.text, `\`, "/")
	if !strings.HasPrefix(text, "/home/") && !strings.HasPrefix(strings.TrimPrefix(text, "C:"), "/Users/") || strings.Contains(text, "$") {
		return nil
	}
	return p.Report(rule.PathOutsidePlugin, arg.at, "%s is in one user's home folder, outside the plugin", Quoted(arg.text)).Help("move it into the plugin")
}

// ShipsFile reports whether a relative path names a file of the plugin.
func ShipsFile(plug *plugin.Plugin, rel string) bool {
	return !tree.Escapes(rel) && plug.Dir.Find(rel).IsFile()
}

// RelativePath reports a path to a bundled file that the client resolves against the user's folder.
func (p *Pass) RelativePath(rel string, at diag.Span) *diag.Finding {
	return p.Report(rule.RelativePath, at, "%s is looked for in the user's folder, not in the plugin", Quoted(rel))
}

// CheckScript reports a bundled script that cannot start, directly or under a shell.
func (p *Pass) CheckScript(file *tree.Node, direct, byShell bool) *diag.Finding {
	var fault *diag.Finding
	if direct && !file.Blob.Executable() && tree.HasModes {
		fault = p.Report(rule.ScriptNotExecutable, file.At(), "the script is run directly but is not executable").So("it fails to start").
			Help("chmod +x, and commit the mode").Fixed(&diag.Fix{MakeExecutable: true})
	}
	content, err := file.Blob.Read()
	if err != nil {
		return fault // a large binary is no fault
	}
	first, _, _ := strings.Cut(content.Text, "\n")
	if !strings.HasSuffix(first, "\r") || !byShell && (!direct || !strings.HasPrefix(first, "#!")) {
		return fault
	}
	return p.Report(rule.ScriptCRLF, content.Span(len(first)-1, len(first)), "the script has CRLF line endings, which a shell takes as part of each line").
		Help("save it with LF line endings").Fixed(diag.Replace(content.Span(0, len(content.Text)), strings.ReplaceAll(content.Text, "\r\n", "\n")))
}
