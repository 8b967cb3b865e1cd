// Package hooktrace tells which hooks a real client ran, with what input and
// how they ended. Clients say at most that some hook of an event did, so each
// command in the installed copy is wrapped in a few words of shell that note
// all this and pass it on unchanged.
package hooktrace

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
)

// A Tracer keeps the traces of one session in a folder.
type Tracer struct {
	Dir string
	// KeepTwins leaves equal commands of an event equal, so that a client which
	// runs only one of them still does. RunsOf then cannot tell them apart.
	KeepTwins bool

	hooks []*plugin.Hook // the index is the number in the trace
}

// Traceable reports whether a hook is written in JSON, as a line for a POSIX shell or as a program with arguments.
func Traceable(hook *plugin.Hook) bool {
	if runtime.GOOS == "windows" || hook.Command == nil || hook.IsPowerShell() {
		return false
	}
	return strings.HasPrefix(hook.Command.Span.Text(), `"`) && (!hook.Handler.Has("args") || Arguments(hook) != nil)
}

// Arguments returns the list with which the client starts a hook's command as a program, or nil if it gives it to a shell.
func Arguments(hook *plugin.Hook) *syntax.Value {
	args := hook.Handler.Get("args")
	if !args.Is(syntax.Array) || hook.Status != plugin.Loaded { // a client that ignores them degrades the hook
		return nil
	}
	return args
}

// CommandLine returns a hook's command for a report.
func CommandLine(hook *plugin.Hook) string {
	return strings.Join(append([]string{hook.Command.Text}, Arguments(hook).Strings()...), " ")
}

// Reset forgets the runs so far. It must be called before the first turn.
func (t *Tracer) Reset() error {
	if err := os.RemoveAll(t.Dir); err != nil {
		return err
	}
	return os.Mkdir(t.Dir, 0o700)
}

// Wrap rewrites the hooks of plugins in the copy of the folder dir.
func (t *Tracer) Wrap(copied *os.Root, dir string, plugins ...*plugin.Plugin) error {
	edits := map[*diag.File][]diag.Edit{}
	for _, plug := range plugins {
		for _, hook := range plug.Hooks {
			// Two plugins of one folder may share a command.
			if !Traceable(hook) || slices.ContainsFunc(t.hooks, samePlace(hook)) {
				continue
			}
			t.hooks = append(t.hooks, hook)
			file := hook.Command.Span.File
			edits[file] = append(edits[file], t.edits(hook)...)
		}
	}
	for file, list := range edits {
		path, err := filepath.Abs(filepath.FromSlash(file.Path))
		if err == nil {
			path, err = filepath.Rel(dir, path)
		}
		if err != nil {
			return err
		}
		if _, err := copied.Stat(path); err != nil {
			continue // it has no hooks to trace, and the turn will show that
		}
		if err := copied.WriteFile(path, []byte(diag.Apply(file.Text, list)), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tracer) edits(hook *plugin.Hook) []diag.Edit {
	opening, closing := t.wrapping(hook)
	wrap := func(line string) string { return opening + line + closing }
	args := Arguments(hook)
	if args == nil {
		return []diag.Edit{{Span: hook.Command.Span, Text: syntax.QuoteJSON(wrap(hook.Command.Text))}}
	}
	words := append([]string{"-c", wrap(`"$@"`), "sh", hook.Command.Text}, args.Strings()...)
	return []diag.Edit{{Span: hook.Command.Span, Text: `"sh"`}, {Span: args.Span, Text: syntax.NewStrings(words...).JSON()}}
}

func samePlace(hook *plugin.Hook) func(*plugin.Hook) bool {
	return func(other *plugin.Hook) bool {
		return other.Command.Span.Path() == hook.Command.Span.Path() && other.Command.Span.Start == hook.Command.Span.Start
	}
}

func (t *Tracer) number(hook *plugin.Hook) int {
	if !t.KeepTwins {
		return slices.IndexFunc(t.hooks, samePlace(hook))
	}
	return slices.IndexFunc(t.hooks, func(other *plugin.Hook) bool {
		return other.Name == hook.Name && CommandLine(other) == CommandLine(hook)
	})
}

// Count returns how many runs have begun.
func (t *Tracer) Count() int {
	return strings.Count(t.read("runs"), "\n")
}

// Runs returns every run, in the order that they began.
func (t *Tracer) Runs() []Run {
	return t.runs(func(int) bool { return true })
}

// RunsOf returns the runs of one hook.
func (t *Tracer) RunsOf(hook *plugin.Hook) []Run {
	return t.runs(func(number int) bool { return number == t.number(hook) })
}

func (t *Tracer) runs(wanted func(number int) bool) []Run {
	var runs []Run
	for line := range strings.Lines(t.read("runs")) {
		var number int
		var process string
		if _, err := fmt.Sscan(line, &number, &process); err != nil || number >= len(t.hooks) || !wanted(number) {
			continue
		}
		hook := t.hooks[number]
		run := Run{Process{Event: hook.Name, Command: CommandLine(hook)}, ReadScripts(filepath.Join(t.Dir, process+".scripts"))}
		run.Input, run.Stdout, run.Stderr = t.read(process+".in"), t.read(process+".out"), t.read(process+".err")
		if exit, err := strconv.Atoi(strings.TrimSpace(t.read(process + ".exit"))); err == nil {
			run.ExitCode = &exit
		}
		runs = append(runs, run)
	}
	return runs
}

// read returns "" for a file that a run did not get to write.
func (t *Tracer) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(t.Dir, name))
	return string(data)
}
