package probe

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
)

// A tracer tells which hooks ran and how they ended. Clients say at most that
// some hook of an event did, so each command in the copy is wrapped in a few
// words of shell that note the outcome and pass it on unchanged.
type tracer struct {
	dir string
	ids map[place]int
}

// A place identifies a command. Two plugins of one folder may share it.
type place struct {
	file  string
	start int
}

// A trace is what one hook left behind.
type trace struct {
	fired  bool
	ended  bool
	exit   int
	stderr string
}

func newTracer(dir string) (*tracer, error) {
	return &tracer{dir: dir, ids: map[place]int{}}, os.Mkdir(dir, 0o700)
}

// traceable reports whether a hook is a line for a POSIX shell, written as a JSON string.
func traceable(hook *plugin.Hook) bool {
	return runtime.GOOS != "windows" && hook.Command != nil && strings.HasPrefix(hook.Command.Span.Text(), `"`) &&
		!hook.Handler.Has("args") && hook.Handler.Get("shell").Str() != "powershell"
}

// wrap rewrites the hooks of plugins in the copy of the folder dir.
func (t *tracer) wrap(copied *os.Root, dir string, plugins []*plugin.Plugin) error {
	edits := map[*diag.File][]diag.Edit{}
	for _, plug := range plugins {
		for _, hook := range plug.Hooks {
			if !traceable(hook) {
				continue
			}
			at := hook.Command.Span
			if _, done := t.ids[placeOf(hook)]; !done {
				t.ids[placeOf(hook)] = len(t.ids)
				command, _ := json.Marshal(t.wrapped(hook))
				edits[at.File] = append(edits[at.File], diag.Edit{Span: at, Text: string(command)})
			}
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
		// A file that is not in the copy has no hooks to trace, and the turn will show that.
		if _, err := copied.Stat(path); err == nil {
			if err := copied.WriteFile(path, []byte(diag.Apply(file.Text, list)), 0o600); err != nil {
				return err
			}
		}
	}
	return nil
}

func placeOf(hook *plugin.Hook) place {
	return place{hook.Command.Span.Path(), hook.Command.Span.Start}
}

func (t *tracer) path(hook *plugin.Hook) string {
	return filepath.Join(t.dir, strconv.Itoa(t.ids[placeOf(hook)]))
}

// wrapped puts the command in a subshell, so that its exit, exec or comment ends only itself.
func (t *tracer) wrapped(hook *plugin.Hook) string {
	path := "'" + strings.ReplaceAll(t.path(hook), "'", `'\''`) + "'"
	return fmt.Sprintf("(:; %s\n) 2>%[2]s.stderr; set -- $?; echo \"$@\" >%[2]s.exit; cat %[2]s.stderr >&2; exit \"$@\"", hook.Command.Text, path)
}

// read returns the last run of a traceable hook.
func (t *tracer) read(hook *plugin.Hook) trace {
	stderr, notFired := os.ReadFile(t.path(hook) + ".stderr")
	status, _ := os.ReadFile(t.path(hook) + ".exit")
	exit, notEnded := strconv.Atoi(strings.TrimSpace(string(status)))
	return trace{fired: notFired == nil, ended: notEnded == nil, exit: exit, stderr: strings.TrimSpace(string(stderr))}
}
