package probe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/gate"
	"github.com/plugfest/plugfest/internal/inspect"
	"github.com/plugfest/plugfest/internal/plugin"
)

// The statuses of a component: inspect's three, and one for what could not be observed.
const (
	Loaded     = "loaded"
	Degraded   = "degraded"
	Dropped    = "dropped"
	Unverified = "unverified"
)

// A Report is inspect's table, as the real clients showed it.
type Report struct {
	Version    string      `json:"version"`
	Clients    []Client    `json:"clients"`
	Components []Component `json:"components"`
	Problems   []Problem   `json:"problems"`

	spared gate.Spared
}

// The statuses of a client.
const (
	Probed      = "probed"
	Missing     = "missing"     // it is not installed
	Unsupported = "unsupported" // it cannot be run against a stub model
	Failed      = "failed"
)

// A Client says whether one target was probed.
type Client struct {
	Target  string `json:"target"`
	Status  string `json:"status"`
	Version string `json:"version"`
	Reason  string `json:"reason"`
}

// A Component is one thing that the author shipped, as one client showed it.
type Component struct {
	inspect.Component
	// Predicted is inspect's status. Mismatch says how inspect was wrong, if it was.
	Predicted string `json:"predicted"`
	Mismatch  string `json:"mismatch"`

	Fired    bool     `json:"fired"`    // of a hook
	ExitCode *int     `json:"exitCode"` // of a hook that ended
	Tools    []string `json:"tools"`    // of an MCP server

	// hidden marks what a user can call, but the model is not told of although the author meant it to be.
	hidden bool
}

// A Problem is a complaint of a client's, in its own words.
type Problem struct {
	Target  string `json:"target"`
	Plugin  string `json:"plugin"`
	Channel string `json:"channel"`
	Message string `json:"message"`
}

// Failures counts the components that did not load, or never reach the model.
func (r *Report) Failures() int {
	return r.count(Component.isFailure)
}

// Failed reports whether a target that is not spared has a failure.
func (r *Report) Failed() bool {
	return r.count(func(c Component) bool { return c.isFailure() && !r.spared.Has(c.Target) }) > 0
}

func (c Component) isFailure() bool { return c.Status == Dropped || c.hidden }

func (r *Report) count(is func(Component) bool) int {
	n := 0
	for _, c := range r.Components {
		if is(c) {
			n++
		}
	}
	return n
}

// sort orders rows by plugin. Within one, they keep the order of the targets.
func (r *Report) sort() {
	slices.SortStableFunc(r.Components, func(a, b Component) int {
		return strings.Compare(a.Unit, b.Unit)
	})
}

// predict starts a row from a reader's verdict. One of the methods below then says what was seen.
func predict(plug *plugin.Plugin, c *plugin.Component) Component {
	row := Component{Component: inspect.Row(plug, c), Tools: []string{}}
	row.Predicted, row.Listed, row.Description = row.Status, false, ""
	return row
}

// loaded keeps a prediction of degraded, since what is lost does not show in loading.
func (c Component) loaded() Component {
	if c.Predicted == Dropped {
		c = c.mistaken("predicted to be dropped: " + cmp.Or(c.Reason, "no such file was expected to load"))
		c.Status, c.Reason = Loaded, ""
	}
	return c
}

// degraded gives the reader's reason if it foresaw this, and then what was seen.
func (c Component) degraded(seen string) Component {
	c = c.loaded()
	if c.Predicted == Loaded {
		c = c.mistaken("predicted to load")
	}
	c.Status, c.Reason = Degraded, joinReasons(c.Reason, seen)
	return c
}

// dropped gives the reader's reason if it foresaw this, and then what the client
// said. The fallback is for when there is neither.
func (c Component) dropped(said, fallback string) Component {
	if c.Predicted != Dropped {
		c = c.mistaken("predicted to load")
		c.Reason = ""
	}
	c.Status, c.Reason = Dropped, cmp.Or(joinReasons(c.Reason, said), fallback)
	return c
}

func (c Component) unverified(why string) Component {
	if c.Predicted != Loaded {
		why += "; predicted to be " + c.Predicted + ": " + c.Reason
	}
	c.Status, c.Reason = Unverified, why
	return c
}

func (c Component) mistaken(how string) Component {
	c.Mismatch = how
	return c
}

func joinReasons(predicted, seen string) string {
	if predicted == "" || seen == "" {
		return predicted + seen
	}
	return predicted + " (" + seen + ")"
}
