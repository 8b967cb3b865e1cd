// Package simulate plays scenarios with no client. It runs the built hooks and
// servers for real, and plays the client's part by the target's hook protocol.
package simulate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/sandbox"
	"github.com/plugfest/plugfest/internal/scenario"
	"github.com/plugfest/plugfest/internal/target/hook/protocol"
)

// A Stage is a simulated client that has the subject installed.
type Stage struct {
	subject  *scenario.Subject
	protocol *protocol.Protocol
	box      *sandbox.Box
	timeout  time.Duration // of a whole turn

	root string // of the installed plugin
	data string // the plugin's folder for its own state
}

// Open readies a simulation. The caller must close the stage.
func Open(p *protocol.Protocol, opts client.Options, subject *scenario.Subject) (*Stage, error) {
	if plug := subject.Plugin; plug.Rejected != "" {
		return nil, fmt.Errorf("%s would not load %s: %s", subject.Target.Info().Title, plug.Name, plug.Rejected)
	}
	box, err := sandbox.New(sandbox.Options{NoIsolation: opts.NoIsolation})
	if err != nil {
		return nil, err
	}
	s := &Stage{subject: subject, protocol: p, box: box, timeout: cmp.Or(opts.Timeout, client.DefaultTimeout)}
	s.root, s.data = filepath.Join(box.Home, "plugin"), filepath.Join(box.Home, "data")
	return s, nil
}

// Version returns "", since no program of the client's runs.
func (s *Stage) Version() string { return "" }

// Close removes the stage's folders.
func (s *Stage) Close() error { return s.box.Close() }

// Play plays a scenario in a new project. With an error, the record holds the hooks that ran until then.
func (s *Stage) Play(ctx context.Context, played *scenario.Scenario) (*scenario.Record, error) {
	record := &scenario.Record{Steps: map[*scenario.Step]*scenario.Outcome{}}
	if strings.HasPrefix(played.TypedPrompt(), "/") {
		return record, scenario.Unplayable("a simulation does not run a command that the user types")
	}
	if err := s.box.Empty(); err != nil {
		return record, err
	}
	err := errors.Join(client.CopyTree(s.subject.Plugin.Dir.DiskPath(), s.root), os.Mkdir(s.data, 0o700), played.Prepare(s.box.Work))
	if err != nil {
		return record, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, s.timeout, errors.New("the turn timed out after "+s.timeout.String()))
	defer cancel()
	t := &turn{Stage: s, record: record, servers: map[string]*server{}}
	err = t.play(ctx, played)
	for _, running := range t.servers {
		running.stop()
	}
	record.Whole.Files = played.Expect.ReadFiles(s.box.Work)
	return record, err
}
