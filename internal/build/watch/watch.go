// Package watch repeats a job whenever the files that it uses change.
package watch

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settle is how long files must rest, since one save is often several events.
const settle = 75 * time.Millisecond

// A Job is work that has been planned but not done.
type Job struct {
	Scope
	// Run does the work, and returns the end of what it printed to each stream.
	Run func() (printed []string)
}

// Scope says which changes matter to a job.
type Scope struct {
	// Inputs holds the files that the job uses, as absolute paths with links resolved.
	Inputs map[string]bool
	// Skip lists folders that hold no inputs, and Also files and folders that
	// may, though git ignores them. These have slashes and start at the project.
	Skip, Also []string
}

// A Planner plans the job. logs are the files that its output goes to, which it should not take for inputs.
type Planner func(logs []string) Job

// Run runs the job at once, and again whenever one of its inputs changes, comes or goes, until ctx ends.
// Only planning tells whether a new file is an input, so it plans after any change under dir.
func Run(ctx context.Context, dir string, plan Planner) error {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer events.Close()
	w := &watcher{dir: dir, events: events, logs: map[string]bool{}}
	var changed []string
	for first := true; ctx.Err() == nil; first = false {
		// Before planning, so that a change made meanwhile is not missed.
		if err := w.cover(); err != nil {
			return err
		}
		job := plan(slices.Collect(maps.Keys(w.logs)))
		due := first || w.overflowed || w.isAffected(job, changed)
		moved := !slices.Equal(job.Skip, w.scope.Skip) || !slices.Equal(job.Also, w.scope.Also)
		w.scope, w.overflowed = job.Scope, false
		if moved {
			if err := w.cover(); err != nil {
				return err
			}
		}
		if due {
			w.printed = job.Run()
		}
		if changed, err = w.awaitChange(ctx); err != nil {
			return err
		}
	}
	return nil
}

type watcher struct {
	dir    string
	events *fsnotify.Watcher

	scope      Scope    // of the last plan
	printed    []string // by the last run
	logs       map[string]bool
	overflowed bool // events were lost, so anything may have changed
}

// isAffected reports whether the next job has other inputs than the last, or one that changed.
func (w *watcher) isAffected(next Job, changed []string) bool {
	maps.DeleteFunc(w.scope.Inputs, func(file string, _ bool) bool { return w.logs[file] })
	isInput := func(file string) bool { return next.Inputs[file] }
	return !maps.Equal(next.Inputs, w.scope.Inputs) || slices.ContainsFunc(changed, isInput)
}

// awaitChange returns the paths that changed, once they have come to rest.
func (w *watcher) awaitChange(ctx context.Context) ([]string, error) {
	changed := map[string]bool{}
	var rested <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return nil, nil
		case event := <-w.events.Events:
			if !changed[event.Name] && w.mayMatter(event) {
				changed[event.Name] = true
				rested = time.After(settle)
			}
		case err := <-w.events.Errors:
			if errors.Is(err, fsnotify.ErrEventOverflow) {
				w.overflowed = true
				return nil, nil
			}
			return nil, err
		case <-rested:
			maps.DeleteFunc(changed, func(file string, _ bool) bool { return w.isLog(file) })
			if len(changed) > 0 {
				return slices.Collect(maps.Keys(changed)), nil
			}
		}
	}
}
