// Command bench measures plugfest side by side with what it is held to, and prints the ratios.
// Run it from the checkout, on Linux, with ripgrep on PATH:
//
//	go run ./internal/dev/bench -claude PATH -corpus PATH/wshobson-agents.tar.gz
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"

	"github.com/plugfest/plugfest/internal/client/sandbox"
)

type settings struct {
	plugfest, claude, corpus string
	probe                    string
	runs                     int
	large                    bool
}

func main() {
	var s settings
	flag.StringVar(&s.claude, "claude", "", "the pinned Claude Code, by its full path")
	flag.StringVar(&s.corpus, "corpus", "", "an archive of the wshobson/agents repository")
	flag.StringVar(&s.probe, "probe", "", "measure only probe, with the pinned clients in this `folder`; needs -corpus")
	flag.IntVar(&s.runs, "runs", 11, "runs of each command; the median counts")
	flag.BoolVar(&s.large, "large", false, "also measure ten times each size, and a 2 GB asset; this takes many minutes")
	flag.StringVar(&s.plugfest, "inside", "", "used by the benchmark itself: the binary to measure, from inside the sandbox")
	flag.Parse()
	run := startInSandbox
	if s.plugfest != "" {
		run = measureAll
	}
	if err := run(s); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// startInSandbox runs this program again in a sandbox, so that Claude is
// isolated and no timing includes the cost of isolating it.
func startInSandbox(s settings) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	box, err := sandbox.New(sandbox.Options{})
	if err != nil {
		return err
	}
	defer box.Close()
	binary := filepath.Join(box.Root, "plugfest")
	compile := exec.CommandContext(ctx, "go", "build", "-o", binary, "./cmd/plugfest")
	compile.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := compile.CombinedOutput(); err != nil {
		return fmt.Errorf("compile plugfest: %w\n%s", err, out)
	}
	if s.probe != "" {
		return probeBench{plugfest: binary, clients: s.probe, corpus: s.corpus, dir: box.Work, runs: s.runs}.run(ctx)
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	args := []string{"-inside", binary, "-runs", fmt.Sprint(s.runs), fmt.Sprint("-large=", s.large)}
	if s.claude != "" && s.corpus != "" {
		corpus, err := filepath.Abs(s.corpus)
		if err != nil {
			return err
		}
		args = append(args, "-claude", s.claude, "-corpus", corpus)
	}
	result, err := box.Run(ctx, sandbox.Command{Path: self, Args: args, Watch: os.Stdout, Env: []string{
		"ANTHROPIC_API_KEY=made-up", "DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
	}})
	if err == nil && result.ExitCode != 0 {
		err = fmt.Errorf("%s", result.Stderr)
	}
	return err
}
