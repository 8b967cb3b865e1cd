package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/plugfest/plugfest/internal/client/sandbox"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
)

// ErrNoRequest says that a turn ended without the client asking the model anything.
var ErrNoRequest = errors.New("sent nothing to the model")

const (
	// MadeUpKey is the API key that clients get.
	MadeUpKey = "made-up-key"
	// DefaultTimeout is how long one run of a client may take.
	DefaultTimeout = 2 * time.Minute
	// ServerStartup is how long clients are told to wait for a slow MCP server.
	ServerStartup = 20 * time.Second
	// ListingBudget is a size of skill listing so large that no description is left out.
	ListingBudget = 100_000_000
)

// Options configure a Session. The zero value is the safest.
type Options struct {
	// RunCode leaves hooks, MCP servers and language servers in what is
	// installed, so the client runs them.
	RunCode     bool
	NoIsolation bool
	Timeout     time.Duration // for each run of the client; default: DefaultTimeout
	Env         []string      // for each run of the client, winning over the driver's own

	// Pin, if set, is the version that the client must have.
	Pin string
	// Cache is a folder where the client may keep what it unpacks of itself,
	// to speed up later sessions. Default: a throwaway one.
	Cache string
	// Keep is a folder that gets the session's commands, logs and requests.
	Keep string
}

// A Session is one client with a throwaway home. It can take several installs
// and turns, one at a time.
type Session struct {
	Box     *sandbox.Box
	Options Options
	Version string
	Logs    string // a folder for the client's log files, empty at the start of each turn

	driver  Driver
	program string
	env     []string
	server  *sandbox.Server
	model   atomic.Pointer[stubmodel.Server]

	installed    Observation // the plugins and problems that every turn starts from
	repositories int         // the last number that was given to a staged folder or a URL
	runs         atomic.Int32
	turns        int
}

// Open readies a client, given the full path of its program. The caller must
// close the session.
func Open(ctx context.Context, driver Driver, program string, opts Options) (*Session, error) {
	box, err := sandbox.New(sandbox.Options{NoIsolation: opts.NoIsolation})
	if err != nil {
		return nil, err
	}
	opts.Timeout = cmp.Or(opts.Timeout, DefaultTimeout)
	opts.Cache = cmp.Or(opts.Cache, filepath.Join(box.Root, "cache"))
	s := &Session{Box: box, Options: opts, Logs: filepath.Join(box.Root, "logs"), driver: driver, program: program}
	s.model.Store(stubmodel.New(stubmodel.Sequence()))
	s.server, err = box.Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.model.Load().ServeHTTP(w, r) }))
	if err != nil {
		return nil, errors.Join(err, box.Close())
	}
	if err := s.prepare(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// prepare writes the settings of git and of the client, and checks the client's version.
func (s *Session) prepare(ctx context.Context) (err error) {
	if err := s.WriteHome(".gitconfig", []byte(gitSettings)); err != nil {
		return err
	}
	if s.env, err = s.driver.Configure(s); err != nil {
		return err
	}
	if s.Version, err = s.readVersion(ctx); err != nil {
		return err
	}
	if s.Options.Pin == "" {
		return nil
	}
	return CheckPin(s.driver.Info().Name, s.Options.Pin, s.Version)
}

// Close removes the session's home and all that was installed.
func (s *Session) Close() error {
	return errors.Join(s.server.Close(), s.Box.Close())
}

// Refusals returns why the client would not install something.
func (s *Session) Refusals() []Problem {
	return s.installed.Problems
}

// Checkpoint sets the client's home aside. The function that it returns must be
// called before each turn: it empties the box and puts a copy of that home in place.
func (s *Session) Checkpoint() (restore func() error, err error) {
	saved := filepath.Join(s.Box.Root, "saved-home")
	restore = func() error {
		if err := s.Box.Empty(); err != nil {
			return err
		}
		return os.CopyFS(s.Box.Home, os.DirFS(saved))
	}
	return restore, errors.Join(s.Unpublish(), os.Rename(s.Box.Home, saved))
}

// Run runs one turn. When it fails, the observation holds what was seen until then.
func (s *Session) Run(ctx context.Context, turn Turn) (*Observation, error) {
	return s.run(ctx, turn, s.driver.Observe)
}

// A turnRunner is a driver's Observe or Play.
type turnRunner func(context.Context, *Session, Turn, *Observation) error

func (s *Session) run(ctx context.Context, turn Turn, work turnRunner) (*Observation, error) {
	seen := &Observation{Plugins: slices.Clone(s.installed.Plugins), Problems: slices.Clone(s.installed.Problems)}
	if err := errors.Join(os.RemoveAll(s.Logs), os.Mkdir(s.Logs, 0o700)); err != nil {
		return seen, err
	}
	if turn.Script == nil {
		turn.Script = s.script(turn.Actions)
	}
	s.model.Store(stubmodel.New(turn.Script))
	err := work(ctx, s, turn, seen)
	for i := range turn.Actions {
		result, _ := seen.Offer().Result(actionID(i))
		seen.Results = append(seen.Results, result)
	}
	seen.settle()
	return seen, errors.Join(err, s.keepTurn(seen))
}

func (s *Session) script(actions []Action) stubmodel.Script {
	taken := 0
	return func(r stubmodel.Request) stubmodel.Reply {
		if len(r.Tools) == 0 || taken == len(actions) {
			return stubmodel.Reply{}
		}
		call := s.driver.Call(actions[taken], r)
		call.ID = actionID(taken)
		taken++
		return stubmodel.Reply{Calls: []stubmodel.Call{call}}
	}
}

func actionID(index int) string {
	return fmt.Sprintf("action_%d", index)
}

// The methods below are for drivers.

// ModelURL returns the stub model's address, as the client sees it.
func (s *Session) ModelURL() string {
	return s.server.URL
}

// WriteHome writes a file under the client's home. The name has slashes.
func (s *Session) WriteHome(name string, data []byte) error {
	return writeFile(filepath.Join(s.Box.Home, filepath.FromSlash(name)), data)
}

// Installed records where the client put a plugin.
func (s *Session) Installed(name, dir string) {
	s.installed.Plugins = append(s.installed.Plugins, Plugin{name, dir})
}

// Refused records that the client would not install a plugin, or with no name, a marketplace.
func (s *Session) Refused(name, message string) {
	s.installed.Complain("install", name, strings.ReplaceAll(message, s.Box.Home, "~"))
}

// Env returns the variables that every run of the client gets.
func (s *Session) Env() []string { return slices.Concat(s.env, s.Options.Env) }

// Exec runs the client with arguments.
func (s *Session) Exec(ctx context.Context, args ...string) (sandbox.Result, error) {
	return s.ExecCommand(ctx, sandbox.Command{Args: args})
}

// ExecCommand runs the client, filling in its path, environment, timeout and model.
func (s *Session) ExecCommand(ctx context.Context, c sandbox.Command) (sandbox.Result, error) {
	c.Path, c.Server, c.Timeout = s.program, s.server, cmp.Or(c.Timeout, s.Options.Timeout)
	c.Env = slices.Concat(s.Env(), c.Env)
	out, err := s.Box.Run(ctx, c)
	if errors.Is(err, sandbox.ErrTimeout) {
		err = fmt.Errorf("%s %w", s.driver.Info().Name, err)
	}
	return out, errors.Join(err, s.keepRun(c.Args, out))
}

// Converse runs the client for a turn, with the prompt on standard input, and
// puts its output and its requests into seen.
func (s *Session) Converse(ctx context.Context, turn Turn, seen *Observation, prompt string, args ...string) error {
	return s.ConverseWith(ctx, turn, seen, sandbox.Command{Args: args, Stdin: strings.NewReader(prompt)})
}

// ConverseWith is Converse for a driver that works the client's streams itself.
func (s *Session) ConverseWith(ctx context.Context, turn Turn, seen *Observation, c sandbox.Command) error {
	c.Args, c.Env = slices.Concat(c.Args, turn.Args), turn.Env
	out, err := s.ExecCommand(ctx, c)
	seen.Stdout, seen.Stderr, seen.Requests = string(out.Stdout), string(out.Stderr), s.model.Load().Requests()
	seen.ExitCode = out.ExitCode
	if err == nil && len(seen.Requests) == 0 {
		return fmt.Errorf("%s %w: %s", s.driver.Info().Name, ErrNoRequest, Explain(out))
	}
	return err
}

// Explain says in one line how a run ended, from the last of its output.
func Explain(out sandbox.Result) string {
	const longest = 400
	text := cmp.Or(strings.TrimSpace(string(out.Stderr)), strings.TrimSpace(string(out.Stdout)), "no output")
	text = strings.Join(strings.Fields(text), " ")
	if runes := []rune(text); len(runes) > longest {
		text = "…" + string(runes[len(runes)-longest:])
	}
	return fmt.Sprintf("%s (exit %d)", text, out.ExitCode)
}
