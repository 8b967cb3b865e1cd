package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
)

const (
	probedPlugins = 50
	probedClients = "claude,codex,copilot,gemini"
	probeGoal     = 2.5
)

// A probeBench compares a whole probe of real, built plugins with one bare turn of each client that has them installed.
// It runs outside the benchmark's sandbox, since each client gets one of its own.
type probeBench struct {
	plugfest string
	clients  string // holds NAME/node_modules/.bin/NAME for each pinned client
	corpus   string
	dir      string // for its files
	runs     int
}

func (b probeBench) run(ctx context.Context) error {
	if b.corpus == "" {
		return errors.New("-probe needs -corpus")
	}
	dist, err := b.buildPlugins(ctx)
	if err != nil {
		return err
	}
	probe := job{args: []string{b.plugfest, "probe", dist, "--target", probedClients}, findings: true}
	var sessions []*client.Session
	for name := range strings.SplitSeq(probedClients, ",") {
		program, err := filepath.Abs(filepath.Join(b.clients, name, "node_modules", ".bin", name))
		if err != nil {
			return err
		}
		driver := all.Named(name).(target.Drivable).Driver()
		// A user's turn has none of the compiled code that a driver keeps for its later starts.
		s, err := client.Open(ctx, driver, program, client.Options{Pin: driver.Info().Measured, Env: []string{"NODE_COMPILE_CACHE="}})
		if err != nil {
			return err
		}
		defer s.Close()
		if err := errors.Join(s.Install(ctx, client.Source{Dir: filepath.Join(dist, name)}), s.Unpublish()); err != nil {
			return err
		}
		if refusals := s.Refusals(); len(refusals) > 0 {
			return fmt.Errorf("%s would not install %s: %s", name, refusals[0].Plugin, refusals[0].Message)
		}
		sessions, probe.args = append(sessions, s), append(probe.args, "--client", name+"="+program)
	}
	return b.compare(ctx, probe, sessions)
}

// compare alternates the two, after one round that warms the caches.
func (b probeBench) compare(ctx context.Context, probe job, sessions []*client.Session) error {
	var probes, turns []time.Duration
	for range b.runs + 1 {
		whole, err := probe.once()
		if err != nil {
			return err
		}
		start := time.Now()
		for _, s := range sessions {
			if _, err := s.Play(ctx, client.Turn{Prompt: "hi"}); err != nil {
				return err
			}
		}
		probes, turns = append(probes, whole.wall), append(turns, time.Since(start))
	}
	median := func(walls []time.Duration) timing {
		return timing{wall: slices.Sorted(slices.Values(walls[1:]))[b.runs/2]}
	}
	ratio := median(probes).over(median(turns))
	report(fmt.Sprintf("probe %d plugins in %d clients", probedPlugins, len(sessions)), ratio <= probeGoal,
		"%s; a bare turn of each, one after another, %s; %.2f times that (goal %.1f)", median(probes), median(turns), ratio, probeGoal)
	return nil
}

// buildPlugins builds the first plugins of the corpus, and returns the output folder.
func (b probeBench) buildPlugins(ctx context.Context) (string, error) {
	source, dist := filepath.Join(b.dir, "wshobson-agents"), filepath.Join(b.dir, "dist")
	if out, err := exec.CommandContext(ctx, "tar", "-xzf", b.corpus, "-C", b.dir).CombinedOutput(); err != nil {
		return "", fmt.Errorf("unpack %s: %w\n%s", b.corpus, err, out)
	}
	if err := keepFirstPlugins(source); err != nil {
		return "", err
	}
	_, err := job{args: []string{b.plugfest, "build", source, "--target", probedClients, "--out-dir", dist}}.once()
	return dist, err
}

// keepFirstPlugins cuts a marketplace down to the first folders of plugins, by name.
func keepFirstPlugins(root string) error {
	folders, err := os.ReadDir(filepath.Join(root, "plugins"))
	if err != nil {
		return err
	}
	if len(folders) < probedPlugins {
		return fmt.Errorf("the corpus has only %d plugins", len(folders))
	}
	for _, folder := range folders[probedPlugins:] {
		if err := os.RemoveAll(filepath.Join(root, "plugins", folder.Name())); err != nil {
			return err
		}
	}
	var entries []map[string]string
	for _, folder := range folders[:probedPlugins] {
		entries = append(entries, map[string]string{"name": folder.Name(), "source": "./plugins/" + folder.Name()})
	}
	listed, err := json.Marshal(entries)
	if err != nil {
		return err
	}
	listing := fmt.Appendf(nil, `{"name": "sample", "owner": {"name": "Benchmark"}, "plugins": %s}`, listed)
	return os.WriteFile(filepath.Join(root, ".claude-plugin", "marketplace.json"), listing, 0o600)
}
