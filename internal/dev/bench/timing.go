package main

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"time"
)

// A job is a command to be timed.
type job struct {
	args []string
	// fresh, if set, gives each run's last argument: a folder that no run has used.
	fresh func() string
	// findings says that exit 1 is as expected.
	findings bool
}

// A timing is a job's median wall time, and its largest memory.
type timing struct {
	wall time.Duration
	peak int64 // bytes
}

func (t timing) String() string {
	return fmt.Sprintf("%.1f ms", float64(t.wall.Microseconds())/1000)
}

func (t timing) megabytes() int64 { return t.peak / 1_000_000 }

func (t timing) over(other timing) float64 { return t.wall.Seconds() / other.wall.Seconds() }

func (j job) once() (timing, error) {
	args := j.args
	if j.fresh != nil {
		args = append(slices.Clone(args), j.fresh())
		// Else a run would pay for writing back the files of the one before.
		if err := exec.Command("sync").Run(); err != nil {
			return timing{}, err
		}
	}
	command := exec.Command(args[0], args[1:]...)
	start := time.Now()
	err := command.Run()
	wall := time.Since(start)
	if exit := (&exec.ExitError{}); err != nil && (!j.findings || !errors.As(err, &exit) || exit.ExitCode() != 1) {
		return timing{}, fmt.Errorf("%v: %w", args, err)
	}
	return timing{wall, peakMemory(command.ProcessState)}, nil
}

// sideBySide runs the jobs in turn, after one round that warms the caches, so that all meet the same noise.
func sideBySide(runs int, jobs ...job) ([]timing, error) {
	walls, timings := make([][]time.Duration, len(jobs)), make([]timing, len(jobs))
	for round := range runs + 1 {
		for i, j := range jobs {
			t, err := j.once()
			if err != nil {
				return nil, err
			}
			if round > 0 {
				walls[i], timings[i].peak = append(walls[i], t.wall), max(timings[i].peak, t.peak)
			}
		}
	}
	for i := range jobs {
		slices.Sort(walls[i])
		timings[i].wall = walls[i][runs/2]
	}
	return timings, nil
}
