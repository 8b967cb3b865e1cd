package client

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/plugfest/plugfest/internal/client/sandbox"
	"github.com/plugfest/plugfest/internal/syntax"
)

// ErrEnough is the cause with which a driver cancels a trial that has had its turns.
var ErrEnough = errors.New("the trial has had its turns")

// An Evaluator is a Driver whose client shows reliably which skills a model loads.
type Evaluator interface {
	Driver
	EvalInfo() EvalInfo
	// PluginHome returns where a plugin must be for Try to load it: a path with slashes, below the home.
	PluginHome(name string) string
	// Try puts the prompt to the user's model, with read-only tools and no hooks
	// or servers. An error means that the transcript says nothing of the model's choice.
	// A failed request is reported with ModelFailure or HTTPFailure, which judge whether to try again.
	Try(ctx context.Context, t *Trial) (Transcript, error)
}

// EvalInfo says what a client needs to reach a real model.
type EvalInfo struct {
	// Keys are the variables of which one must be set, unless the user's login is used.
	Keys []string
	// Variables are those that it is given, if the user has set them. A * matches any part of a name.
	// A cloud's variables do not belong here: see Trial.Reach.
	Variables []string
	TellsCost bool
}

// A Trial is one prompt for a real model, in a box that holds the skills under test.
type Trial struct {
	Box     *sandbox.Box
	Program string
	Account *Account
	Cache   string // where the client may keep what it unpacks of itself

	Plugins []Plugin
	Skills  []string // the full path of each SKILL.md
	// Leads are those of Skills whose work is under test: a hand-off's links, but for the last.
	// Of any other skill only the load counts, so a driver keeps its client from working on it.
	Leads []string

	Prompt  string
	Model   string // "" leaves it to the client
	Turns   int    // how many messages the model may send
	Timeout time.Duration

	env []string // what Pass and Reach have added to the account's variables
}

// A Transcript is what a model did in a trial.
type Transcript struct {
	Loads []Load
	Model string  // if the client tells
	Cost  float64 // in US dollars, if the client tells
}

// A Load is a skill that the model asked for and got.
type Load struct {
	Turn int    // which of the model's messages asked, from 1
	Name string // as the model spelt it
	Dir  string // the skill's folder, if the client tells
}

// A TurnCounter numbers the model's messages for a client that prints all the calls of one before it runs any.
type TurnCounter struct {
	ended    int
	answered bool
}

// Call returns the turn of a call, from 1. The first call after a result starts a new one.
func (c *TurnCounter) Call() int {
	if c.answered {
		c.ended++
		c.answered = false
	}
	return c.ended + 1
}

// Result notes that a call has been answered.
func (c *TurnCounter) Result() { c.answered = true }

// WithModel adds to some arguments the usual flag that chooses the model, if the trial names one.
func (t *Trial) WithModel(args ...string) []string {
	if t.Model == "" {
		return args
	}
	return append(slices.Clip(args), "--model="+t.Model)
}

// WriteHome writes a file under the client's home. The name has slashes.
func (t *Trial) WriteHome(name, text string) error {
	return writeFile(filepath.Join(t.Box.Home, filepath.FromSlash(name)), []byte(text))
}

// Disabled returns those of a client's built-in skills that can be switched
// off by name: all but the namesakes of a skill under test.
func (t *Trial) Disabled(builtIn ...string) *syntax.Value {
	return syntax.NewStrings(slices.DeleteFunc(builtIn, func(name string) bool {
		return slices.ContainsFunc(t.Skills, func(file string) bool { return filepath.Base(filepath.Dir(file)) == name })
	})...)
}

// Exec runs the client with the prompt on standard input. It calls onLine, if
// that is set, for each line of output as it comes.
func (t *Trial) Exec(ctx context.Context, args, env []string, onLine func(string)) (sandbox.Result, error) {
	if err := t.Account.brokenSettings.Load(); err != nil {
		return sandbox.Result{}, fmt.Errorf("--login needs the client's settings, but %w", *err)
	}
	command := sandbox.Command{
		Path: t.Program, Args: args, Env: slices.Concat(t.Account.env, t.env, env),
		Stdin: strings.NewReader(t.Prompt), Timeout: t.Timeout,
	}
	if onLine != nil {
		command.Watch = EachLine(onLine)
	}
	out, err := t.Box.Run(ctx, command)
	if errors.Is(err, ErrEnough) {
		err = nil
	}
	return out, err
}

// Unfinished explains a run whose output lacks the client's closing event.
func (t *Trial) Unfinished(out sandbox.Result) error {
	// Secrets go first, since Explain may cut one in half. Events explain nothing.
	out.Stdout, out.Stderr = nil, []byte(t.Account.Redact(string(out.Stderr)))
	return ModelFailure("the client ended without a result: " + Explain(out))
}
