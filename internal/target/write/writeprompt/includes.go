package writeprompt

import (
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/reference"
)

const includesNote = "Where the text has `@{PATH}`, read that file or folder of the user's project."

// rewriteIncludes gives each @{file} of a command the target's form. Where there is none, the model is asked to read the file.
func (r *rewriter) rewriteIncludes() {
	from, to := r.o.DialectOf(r.prompt.Target).Includes, r.o.Dialect().Includes
	if r.prompt.Kind != plugin.Command || from != reference.AtBraces || to == from {
		return
	}
	isAsked := false
	for _, ref := range includes(r.text) {
		if to == reference.AtPath && needsNoBraces(r.text, ref) {
			r.replace(ref, to.Spell("", includedPath(r.text, ref)))
		} else if !isAsked {
			isAsked = true
			r.notes.addLine(includesNote)
			r.degrade(rule.VariableLost, ref, "%s does not include the file", read.Quoted(r.text.Written(ref))).
				So("the model is asked to read it")
		}
	}
}

// leavesExtensions reports whether a text of Gemini CLI or Qwen Code is built for a client that is neither.
func (r *rewriter) leavesExtensions() bool {
	return r.o.DialectOf(r.prompt.Target).Includes == reference.AtBraces && r.o.Dialect().Includes != reference.AtBraces
}

// reportImports reports each bundled file that a context file takes in with @FILE.
func (r *rewriter) reportImports() {
	if r.prompt.Kind != plugin.Rule || r.prompt.File == nil || !r.leavesExtensions() {
		return
	}
	for _, ref := range r.text.OfKind(reference.Path) {
		isImport := strings.HasSuffix(r.text.Text[:ref.Start], "@") && r.text.Setting(ref) == reference.InProse
		if rel := r.text.Written(ref); isImport && r.prompt.File.Parent.Find(rel).IsFile() {
			r.degrade(rule.VariableLost, ref, "%s does not include the file", read.Quoted("@"+rel)).
				So("the model does not get its text").Help("make the file a partial, which a build puts in its place")
		}
	}
}

// reportUnescapedArguments reports a shell command that is run with what the user typed, which only the source's client makes one word.
func (r *rewriter) reportUnescapedArguments() {
	runsCommands := r.o.Dialect().Substitutes || r.style.Placeholders == ByCaller
	if r.prompt.Kind != plugin.Command || !runsCommands || !r.leavesExtensions() {
		return
	}
	for _, ref := range r.text.OfKind(reference.Shell) {
		if strings.Contains(r.text.Written(ref), AllArguments) {
			r.degrade(rule.RestrictionLost, ref, "the arguments are escaped in a shell command").
				So("the shell reads them as they were typed, so a ; in them starts another command").
				Help("let the model run the command, or check the arguments in a script")
			return
		}
	}
}

// includes returns each @{file} of a text. It passes over what only looks like one: git's HEAD@{1} and @{u}, and PowerShell's tables.
func includes(text *reference.Text) []reference.Ref {
	var refs []reference.Ref
	for _, ref := range text.Find("@{") {
		length := strings.IndexAny(text.Text[ref.End:], "{}=\n")
		if length <= 0 || text.Text[ref.End+length] != '}' {
			continue
		}
		ref.End += length + 1
		name := includedPath(text, ref)
		followsWord := read.MadeOf(text.Text[max(ref.Start-1, 0):ref.Start], "_")
		isRevision := slices.Contains([]string{"u", "upstream", "push"}, name) || strings.Trim(name, "-0123456789") == ""
		if !followsWord && !isRevision {
			refs = append(refs, ref)
		}
	}
	return refs
}

func includedPath(text *reference.Text, ref reference.Ref) string {
	return strings.TrimSpace(text.Text[ref.Start+len("@{") : ref.End-len("}")])
}

// needsNoBraces reports whether a client finds the same file in @file: the path is plain, and stands apart in prose.
// One without an ending may be a folder, of which such a client sends only the list of files.
func needsNoBraces(text *reference.Text, ref reference.Ref) bool {
	name := includedPath(text, ref)
	isPlain := read.MadeOf(name, "/._-") && len(path.Ext(name)) > 1 && !strings.Contains(name, "..")
	after := strings.TrimLeft(text.Text[ref.End:], ".,")
	standsApart := (ref.Start == 0 || text.Text[ref.Start-1] <= ' ') && (after == "" || after[0] <= ' ')
	return isPlain && standsApart && text.Setting(ref) == reference.InProse
}
