// Package cli turns arguments into calls and results into output and exit
// codes. It holds no logic of its own.
package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/target/all"
)

// version is set by the release build.
var version string

// An app is one run of the program.
type app struct {
	stdin  io.Reader
	stdout *bufio.Writer // flushed at exit; a command that streams flushes it itself
	stderr io.Writer

	palette          diag.Palette // for stdout
	stderrIsTerminal bool
}

// Run runs the program and returns its exit code.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{
		stdin:            stdin,
		stdout:           bufio.NewWriterSize(stdout, 64<<10),
		stderr:           stderr,
		palette:          diag.Palette(isTerminal(stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"),
		stderrIsTerminal: isTerminal(stderr),
	}
	root := a.rootCommand(args)
	root.SetArgs(args)
	command, err := root.ExecuteC()
	if flushErr := a.stdout.Flush(); flushErr != nil {
		err = failure{fmt.Errorf("write the report: %w", flushErr)}
	}
	return a.exitCode(command, err)
}

func (a *app) rootCommand(args []string) *cobra.Command {
	root := &cobra.Command{
		Use:   "plugfest",
		Short: "Write an agent plugin once, build it for every client, and prove that it works",
		Long: "Write an agent plugin once, build it for every client, and prove that it works.\n\n" +
			"A client is a program that loads plugins, such as Claude Code or Codex. Its name in --target is one of:\n" +
			strings.Join(all.Names(), ", ") + ".",
		Example: "  plugfest validate   # in your plugin: what would a client drop or break?\n" +
			"  plugfest build      # translate it for every client, into dist/",
		Version:       programVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	a.addCommands(root, args)
	classifyErrors(root)
	addHelpCommand(root)
	return root
}

func programVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}

// interruptible returns a context that Ctrl-C or a closed terminal ends, for the
// commands that must clean up. The others simply die.
func interruptible(command *cobra.Command) (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // under nohup it must stay ignored
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(command.Context(), signals...)
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
