package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/plugfest/plugfest/internal/build"
	"github.com/plugfest/plugfest/internal/build/watch"
	"github.com/plugfest/plugfest/internal/diag"
)

const watchingLine = "Watching for changes. Ctrl-C stops."

// watchBuild hands use a planned build, at once and whenever its source changes, until Ctrl-C.
func (a *app) watchBuild(command *cobra.Command, args []string, flags *outputFlags, use func(context.Context, *build.Result) error) error {
	if _, err := chosenTargets(*flags.targets); err != nil {
		return err
	}
	ctx, stop := interruptible(command)
	defer stop()
	var printed watch.Tail
	stdout := a.stdout
	a.stdout = bufio.NewWriter(io.MultiWriter(stdout, &printed))
	defer func() { a.stdout = stdout }()

	return watch.Run(ctx, pathArgument(args), func(logs []string) watch.Job {
		flags.planning.Hidden = logs
		result, err := flags.plan(args)
		var job watch.Job
		if err == nil {
			job.Scope = result.Scope()
		}
		job.Run = func() []string {
			if err == nil {
				err = use(ctx, result)
			}
			if errors.Join(a.stdout.Flush(), stdout.Flush()) != nil {
				stop()
			}
			if err != nil && !errors.Is(err, errFindings) && ctx.Err() == nil {
				fmt.Fprintf(a.stderr, "plugfest: %s\n", diag.SafeLines(err.Error()))
			}
			fmt.Fprintln(a.stderr, watchingLine)
			return []string{printed.LastLines(), watchingLine}
		}
		return job
	})
}
