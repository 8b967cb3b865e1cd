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
