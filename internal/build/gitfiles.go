package build

// Built files are mostly published through git. This file sees to it that git takes all of them,
// and leaves scripts as they are.

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/gate"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
	"github.com/plugfest/plugfest/internal/tree/ignore"
)

const (
	attributesFile = ".gitattributes"
	ignoreFile     = ".gitignore"
	attributesHead = "# Written by plugfest: a shell cannot run these scripts once git has converted their line endings.\n"
)

// isScript reports whether a file would stop working with CRLF.
func isScript(rel string, blob *tree.Blob) bool {
	switch path.Ext(rel) {
	case ".sh", ".bash", ".zsh":
		return true
	}
	text := smallText(blob)
	return strings.HasPrefix(text, "#!") || text == "" && blob.Executable()
}

// guardScripts lists a plugin's scripts in its .gitattributes, so that a clone on Windows keeps their bytes.
// A plugin that is the whole output may share its top with a repository's own file, so there each top folder gets one.
func guardScripts(o *write.Output, wholeOutput bool) {
	lines := map[string][]string{}
	for rel, blob := range o.Files {
		if !isScript(rel, blob) {
			continue
		}
		dir := ""
		if top, rest, nested := strings.Cut(rel, "/"); nested && wholeOutput {
			dir, rel = top, rest
		}
		file := path.Join(dir, attributesFile)
		lines[file] = append(lines[file], attributePattern(rel)+" -text\n")
	}
	for file, list := range lines {
		own := ""
		if blob := o.Files[file]; blob != nil {
			own, _, _ = strings.Cut(blob.Text(), attributesHead) // built output can be built again
		}
		if own != "" && !strings.HasSuffix(own, "\n") {
			own += "\n"
		}
		slices.Sort(list)
		o.Put(file, own+attributesHead+strings.Join(list, ""), o.Source.At())
	}
}

// attributePattern returns the pattern that matches one path and no other.
func attributePattern(rel string) string {
	var pattern strings.Builder
	for _, r := range "/" + rel {
		if strings.ContainsRune(`\*?[`, r) {
			pattern.WriteByte('\\')
		}
		pattern.WriteRune(r)
	}
	if strings.ContainsAny(rel, " \t\r\n") {
		return strconv.Quote(pattern.String())
	}
	return pattern.String()
}

// dropHidingIgnoreFiles leaves out each .gitignore that would hide a built file from the repository that publishes it.
func (a *assembly) dropHidingIgnoreFiles() {
	hiding := hidingIgnoreFiles(a.files, a.to.name)
	if len(hiding) == 0 {
		return
	}
	hides := func(f output.File) bool { return hiding[f.Path] != "" }
	a.files = slices.DeleteFunc(a.files, hides)
	for _, p := range a.plugins {
		for _, f := range p.files {
			blob := p.source.Files[strings.TrimPrefix(f.Path, p.prefix())]
			if !hides(f) || blob == nil {
				continue
			}
			finding := ignoreFileDropped(diag.At(blob.Display), strings.TrimPrefix(hiding[f.Path], p.prefix()), a.to.name)
			if f.Path == p.prefix()+ignoreFile {
				finding.As(diag.Note) // it is there for the source's repository, and no user misses it
			}
			a.report(finding)
		}
		p.files = slices.DeleteFunc(p.files, hides)
	}
	if hidden := hiding[ignoreFile]; hidden != "" && a.to.settings.RepositoryFiles != nil {
		a.report(ignoreFileDropped(a.to.settings.Raw.KeyAt("repositoryFiles"), hidden, a.to.name))
	}
}

func ignoreFileDropped(at diag.Span, hidden, target string) *diag.Finding {
	return diag.New(rule.IgnoredByGit, at, "this .gitignore would hide the built %s from git", hidden).As(diag.Warning).
		For(target, "the .gitignore is left out").Help("to ship it, add a line with ! that lets that file through")
}

// hidingIgnoreFiles maps each such .gitignore among a target's files to the first file that it hides.
func hidingIgnoreFiles(files []output.File, target string) map[string]string {
	// The repository may be on a system that disregards case, so each is tried both ways.
	type patterns struct{ exact, folded *ignore.Stack }
	byFolder := map[string]patterns{}
	for _, f := range files {
		if dir, name := path.Split(f.Path); name == ignoreFile {
			var none *ignore.Stack
			byFolder[dir] = patterns{none.Push("", f.Data), none.Push("", []byte(strings.ToLower(string(f.Data))))}
		}
	}
	hiding := map[string]string{}
	if len(byFolder) == 0 {
		return hiding
	}
	for _, f := range append(slices.Clip(files), output.File{Path: output.RecordPath(target)}) {
		for dir := f.Path; dir != ""; {
			dir, _ = path.Split(strings.TrimSuffix(dir, "/"))
			p, found := byFolder[dir]
			if !found {
				continue
			}
			rel, file := f.Path[len(dir):], dir+ignoreFile
			isFirst := hiding[file] == "" || f.Path < hiding[file]
			if isFirst && (matches(p.exact, rel) || matches(p.folded, strings.ToLower(rel))) {
				hiding[file] = f.Path
			}
		}
	}
	return hiding
}

// matches reports whether patterns ignore a file, or a folder above it.
func matches(patterns *ignore.Stack, file string) bool {
	for rel := file; rel != "."; rel = path.Dir(rel) {
		if patterns.Ignored(rel, rel != file) {
			return true
		}
	}
	return false
}

// gitViews returns git's present view of each plan's folder; nil for one that is in no repository.
func (l *layout) gitViews(plans []output.Plan) []*tree.GitFolder {
	checkout := tree.NewCheckout(l.resolved)
	views := make([]*tree.GitFolder, len(plans))
	for i, plan := range plans {
		if dir, err := output.Resolve(plan.Root); err == nil {
			views[i] = checkout.Folder(dir)
		}
	}
	return views
}

// withCheckouts returns the plans, each with git's view of its folder.
func (l *layout) withCheckouts(plans []output.Plan) []output.Plan {
	plans = slices.Clone(plans)
	for i, view := range l.gitViews(plans) {
		if view != nil {
			plans[i].Checkout = view
		}
	}
	return plans
}

// checkCommit reports what a commit of the output, which has just been written, would get wrong.
func (r *Result) checkCommit() {
	var faults []*diag.Finding
	for i, view := range r.layout.gitViews(r.Plans) {
		if view != nil {
			faults = append(faults, commitFaults(r.Plans[i], view)...)
		}
	}
	r.addFindings(gate.Grade(faults, r.layout.config))
}

func commitFaults(plan output.Plan, git *tree.GitFolder) (findings []*diag.Finding) {
	var ignored []string
	for _, f := range plan.Files {
		switch {
		case !git.Lists(f.Path):
			ignored = append(ignored, f.Path)
		case f.Executable && !git.Executable(f.Path, tree.HasModes):
			const message = "git would commit this program without its executable bit, since core.fileMode is off"
			finding := diag.New(rule.GitCheckout, diag.At(shown(plan.Root, f.Path)), message)
			findings = append(findings, finding.For(plan.Target, "").Help("run git add --chmod=+x on it"))
		}
	}
	// Output that git ignores whole is not published from this repository.
	if len(ignored) > 0 && len(ignored) < len(plan.Files) {
		at := diag.At(shown(plan.Root, slices.Min(ignored)))
		f := diag.New(rule.IgnoredByGit, at, "git ignores %s of this output, such as this one", diag.Plural(len(ignored), "file"))
		f.As(diag.Warning).For(plan.Target, "an install from this repository is incomplete")
		findings = append(findings, f.Help("git check-ignore -v names the pattern; change it, or use git add --force"))
	}
	return findings
}
