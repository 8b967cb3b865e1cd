// Package client runs a real AI client against a stub model, and reports what
// it did with a plugin. What differs between clients is behind Driver, which
// has one implementation in each target's driver folder.
//
//	s, err := client.Open(ctx, driver, program, client.Options{})
//	defer s.Close()
//	err = s.Install(ctx, client.Source{Dir: "dist/codex"})
//	seen, err := s.Run(ctx, client.Turn{})
package client

import (
	"context"

	"github.com/plugfest/plugfest/internal/client/stubmodel"
)

// Info describes a client.
type Info struct {
	Name     string // of its target, and of its program
	Package  string // on npm
	Measured string // the pinned version, which its target was measured with; no other file states it

	// FlatNames says that components of different plugins can hide one another.
	FlatNames bool
	// KeptApart lists the kinds that cannot, despite FlatNames: the client adds the plugin's name to a name that two share.
	KeptApart []Kind
	Code      Code
}

// InstallCommand returns what a user types to get the client.
func (i Info) InstallCommand() string {
	return "npm install -g " + i.Package
}

// A Driver knows how to work one client. Callers go through a Session.
type Driver interface {
	Info() Info

	// Configure writes the client's settings into the session's home, and
	// returns the variables that every run of the client needs.
	Configure(s *Session) (env []string, err error)

	// Install installs a source with the client's own commands. A refusal is
	// no error: it is recorded as a Problem, and shows in later observations.
	Install(ctx context.Context, s *Session, source Source) error

	// Call returns the tool call by which a model would take an action, given
	// what the client has just offered it.
	Call(action Action, offered stubmodel.Request) stubmodel.Call

	// Observe runs one turn, and adds what the client shows to seen.
	Observe(ctx context.Context, s *Session, turn Turn, seen *Observation) error
}

// A Validator is a Driver whose client can check a folder without loading it.
type Validator interface {
	Driver
	Validate(ctx context.Context, s *Session, dir string) ([]Verdict, error)
}

// A HookCritic is a Driver whose client says when it throws a hook's output away.
type HookCritic interface {
	Driver
	// Criticize marks those of a turn's hooks whose output the client rejected.
	// It gets every hook that fired, each plugin's in the order of their declaration.
	Criticize(seen *Observation, fired []*HookOutput)
}

// A HookOutput is what one hook printed, and what the client made of that.
type HookOutput struct {
	Plugin, Event, Stdout string

	Rejected bool
	Reason   string // if the client gives one
}

// A Verdict is one finding of a vendor's validator.
type Verdict struct {
	File    string // absolute
	Field   string // where in the file, in the vendor's words; may be empty
	Message string
	Warning bool
}

// A Turn is one prompt, and what the model does about it. The zero Turn only
// looks: the model answers with text and calls nothing.
type Turn struct {
	Prompt  string           // default: a harmless one
	Slash   *Slash           // if set, the user types this instead of Prompt
	Actions []Action         // the model takes these in order, one to a message
	Script  stubmodel.Script // if set, plays the model, and Actions only say what the client must allow
	Model   string           // the name that a Player gives its client, which picks its tools by it; default: the player's own

	Args []string // further arguments for the client, after the driver's own
	Env  []string // further variables, which win over the driver's own
}

// A Slash is a command or skill that the user invokes by name.
type Slash struct {
	Plugin, Name, Arguments string
	IsSkill                 bool // some clients want a skill typed in another way than a command
}
