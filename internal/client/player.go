package client

import (
	"context"
	"fmt"

	"github.com/plugfest/plugfest/internal/client/stubmodel"
)

// A Player is a Driver whose client can play scenarios. Its Call takes every kind of action.
type Player interface {
	Driver
	// Play runs one turn in which the client approves the turn's actions.
	Play(ctx context.Context, s *Session, turn Turn, seen *Observation) error
	// Fate tells from the client's own words what it did with a call.
	Fate(exchange Exchange, seen *Observation) Fate
	// RefusedPrompt reports whether a hook is why a turn sent nothing to the model.
	RefusedPrompt(seen *Observation) bool
}

// A FollowingPlayer is a Player in whose client an action can take a second call.
type FollowingPlayer interface {
	Player
	// FollowUp returns the call that a model would make to finish an action, if its first did not.
	FollowUp(first Exchange, offered stubmodel.Request) (stubmodel.Call, bool)
}

// An EndingPlayer is a Player whose client wants more than text from a subagent that is done.
type EndingPlayer interface {
	Player
	EndAgent(offered stubmodel.Request) stubmodel.Reply
}

// A LimitedPlayer is a Player whose client refuses some actions whatever a plugin does.
type LimitedPlayer interface {
	Player
	// Limit says why the client cannot take an action, or returns "". Watched
	// says that the plugin has a hook for that very tool, so no other can stand in for it.
	Limit(action Action, watched bool) string
}

// A DependentPlayer is a Player whose client needs other programs for some actions. A simulation needs none of them.
type DependentPlayer interface {
	Player
	// Lacks says what this machine lacks for an action, or returns "".
	Lacks(action Action) string
}

// An Exchange is one call of the model's, and the client's answer.
type Exchange struct {
	Action Action
	Tool   string // that the model called
	CallID string
	Result string // empty if the turn ended before the model got one
}

// A Fate is what a client did with a call.
type Fate int

// The fates.
const (
	NotMade   Fate = iota // the turn ended before the model could make it
	Ran                   // whether or not the tool then failed
	Refused               // by a hook
	Forbidden             // by a rule of the client's own, after the hooks had let it through
	Unoffered             // the model has no such tool, skill or agent
)

// Play runs one turn of a scenario. When it fails, the observation holds what was seen until then.
func (s *Session) Play(ctx context.Context, turn Turn) (*Observation, error) {
	player, ok := s.driver.(Player)
	if !ok {
		return &Observation{}, fmt.Errorf("%s cannot play scenarios", s.driver.Info().Name)
	}
	return s.run(ctx, turn, player.Play)
}
