package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/plugfest/plugfest/internal/dev/bench/sample"
)

func measureAll(s settings) error {
	steps := []func() error{
		s.againstClaude,
		func() error { return s.validateMany(1000) },
		s.validateCopies,
		func() error { return s.buildMany(100) },
	}
	if s.large {
		few := s
		few.runs = 1
		steps = append(steps, func() error { return few.validateMany(10_000) }, func() error { return few.buildMany(1000) }, s.largeAsset)
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func report(work string, holds bool, format string, args ...any) {
	verdict := "SHORT"
	if holds {
		verdict = "holds"
	}
	fmt.Fprintf(os.Stdout, "%-5s  %-38s %s\n", verdict, work, fmt.Sprintf(format, args...))
}

func (s settings) validate(dir string) job {
	return job{args: []string{s.plugfest, "validate", "--target", "all", dir}, findings: true}
}

func (s settings) againstClaude() error {
	if s.claude == "" {
		fmt.Fprintln(os.Stdout, "The two comparisons with Claude's validator need -claude and -corpus.")
		return nil
	}
	if out, err := exec.Command("tar", "-xzf", s.corpus).CombinedOutput(); err != nil {
		return fmt.Errorf("unpack %s: %w\n%s", s.corpus, err, out)
	}
	for _, c := range []struct {
		work, dir string
		goal      float64
	}{{"validate python-development", "wshobson-agents/plugins/python-development", 25}, {"validate wshobson-agents", "wshobson-agents", 6}} {
		t, err := sideBySide(s.runs, s.validate(c.dir), job{args: []string{s.claude, "plugin", "validate", c.dir}, findings: true})
		if err != nil {
			return err
		}
		report(c.work, t[1].over(t[0]) >= c.goal, "%s; claude plugin validate %s; %.1f times faster (goal %.0f)", t[0], t[1], t[1].over(t[0]), c.goal)
	}
	return nil
}

// search is the least that any checker must do: read every file, on all cores.
func search(dir string) job {
	return job{args: []string{"rg", "--count", "--hidden", "--no-ignore", "description", dir}}
}

func (s settings) validateMany(plugins int) error {
	const dir, goal = "many", 1.5
	if err := sample.Write(dir, plugins); err != nil {
		return err
	}
	t, err := sideBySide(s.runs, s.validate(dir), search(dir))
	if err != nil {
		return err
	}
	ratio, memoryGoal := t[0].over(t[1]), int64(plugins/5)
	report(fmt.Sprintf("validate %d plugins", plugins), ratio <= goal && t[0].megabytes() < memoryGoal,
		"%s, %d MB (goal %d); rg %s; %.2f times that (goal %.1f)", t[0], t[0].megabytes(), memoryGoal, t[1], ratio, goal)
	return os.RemoveAll(dir)
}

// validateCopies measures real plugins, whose bodies are long, at about 3,000 skills.
func (s settings) validateCopies() error {
	const dir, copies, goal = "copies", 17, 2.0
	if s.corpus == "" {
		return nil
	}
	for i := range copies {
		copied := filepath.Join(dir, fmt.Sprint(i))
		if err := os.MkdirAll(copied, 0o750); err != nil {
			return err
		}
		if out, err := exec.Command("tar", "-xzf", s.corpus, "-C", copied).CombinedOutput(); err != nil {
			return fmt.Errorf("unpack %s: %w\n%s", s.corpus, err, out)
		}
	}
	t, err := sideBySide(s.runs, s.validate(dir), search(dir))
	if err != nil {
		return err
	}
	ratio := t[0].over(t[1])
	report(fmt.Sprintf("validate %d copies of the corpus", copies), ratio <= goal,
		"%s, %d MB; rg %s; %.2f times that (goal %.0f)", t[0], t[0].megabytes(), t[1], ratio, goal)
	return os.RemoveAll(dir)
}

func (s settings) buildMany(plugins int) error {
	const dir, goal, unchangedGoal = "builds", 0.5, 0.2
	source, built := filepath.Join(dir, "source"), filepath.Join(dir, "built")
	build, made := []string{s.plugfest, "build", source, "--out-dir"}, 0
	fresh := func() string {
		made++
		return filepath.Join(dir, fmt.Sprint(made))
	}
	if err := sample.Write(source, plugins); err != nil {
		return err
	}
	again := job{args: append(build[:len(build):len(build)], built)}
	if _, err := again.once(); err != nil {
		return err
	}
	t, err := sideBySide(s.runs, job{args: build, fresh: fresh}, again, job{args: []string{"cp", "-a", built}, fresh: fresh})
	if err != nil {
		return err
	}
	first, unchanged, copying := t[0], t[1], t[2]
	report(fmt.Sprintf("build %d plugins", plugins), first.over(copying) <= goal,
		"%s, %d MB; cp -a %s; %.2f times that (goal %.1f)", first, first.megabytes(), copying, first.over(copying), goal)
	report(fmt.Sprintf("build %d plugins, nothing changed", plugins), unchanged.over(copying) <= unchangedGoal,
		"%s, %d MB; %.2f times the copy (goal %.1f)", unchanged, unchanged.megabytes(), unchanged.over(copying), unchangedGoal)
	return os.RemoveAll(dir)
}

func (s settings) largeAsset() error {
	const dir, size = "asset", 2_000_000_000
	if err := sample.Write(dir, 1); err != nil {
		return err
	}
	asset, err := os.Create(filepath.Join(dir, "plugins", "plugin-0", "model.bin"))
	if err != nil {
		return err
	}
	if err := errors.Join(asset.Truncate(size), asset.Close()); err != nil {
		return err
	}
	t, err := job{args: []string{s.plugfest, "build", dir, "--target", "claude,gemini"}}.once()
	if err != nil {
		return err
	}
	report("build a 2 GB asset, two targets", t.peak < size/20, "%s, %d MB", t, t.megabytes())
	return os.RemoveAll(dir)
}
