package protocol

import "reflect"

// An Effect is what a script's answer makes the client do.
type Effect string

// The effects.
const (
	// Refuse stops a call or a prompt. At the end of a turn it refuses the stop: the model keeps going, and is told why.
	Refuse  Effect = "refuse"
	Ask     Effect = "ask"     // the user decides; with no user, the call is refused
	Approve Effect = "approve" // the call is made without asking the user
	Rewrite Effect = "rewrite" // the call is made with other input
	Context Effect = "context" // the model is told a text, beside any result
	Replace Effect = "replace" // the model gets a text instead of the tool's result
	EndTurn Effect = "endTurn"
	Notify  Effect = "notify" // the user is shown a text
)

// A Form is one way to ask for an effect in a JSON answer.
type Form struct {
	Effect Effect `json:"effect"`
	// When holds the constants that the answer must have. With none, it must have a value at Text.
	When []Field `json:"when,omitempty"`
	// Text is the path of the reason, the context or the new input.
	Text string `json:"text,omitempty"`
	// NeedsText says that the constants alone have no effect.
	NeedsText bool `json:"needsText,omitempty"`
	// ShapedLike is the key of the payload whose shape the value at Text has, if it is no plain text.
	ShapedLike string `json:"shapedLike,omitempty"`
	// Unfit marks a form that works, but that the bridge must not write.
	Unfit bool `json:"unfit,omitempty"`
	// Ambiguous marks a form that another client's script could print and mean something else.
	Ambiguous bool `json:"-"`
}

// SameConstants reports whether one answer would have the constants of both forms.
func (f Form) SameConstants(other Form) bool { return reflect.DeepEqual(f.When, other.When) }

// Equal reports whether two forms ask for the same in the same way.
func (f Form) Equal(other Form) bool {
	return f.Effect == other.Effect && f.Text == other.Text && f.NeedsText == other.NeedsText && f.SameConstants(other)
}

// Says returns the form whose text is at a path, beside some constants.
func Says(effect Effect, text string, when ...Field) Form {
	return Form{Effect: effect, Text: text, When: when}
}

// A Choice is a key of an answer that takes only some words.
type Choice struct {
	Path  string
	Words []string
}

// An Exit is the effect of a range of exit codes. Its text is what the script wrote to standard error.
type Exit struct {
	From   int    `json:"from"`
	To     int    `json:"to"`
	Effect Effect `json:"effect"`
	// NeedsText says that it has no effect if the script is silent.
	NeedsText bool `json:"needsText,omitempty"`
	// LosesText says that the client does not pass the text on.
	LosesText bool `json:"-"`
}

// Exit2 returns the exits of an event where only code 2 has an effect.
func Exit2(effect Effect) []Exit { return []Exit{{From: 2, To: 2, Effect: effect}} }

// A Reading is how a client weighs a script's output against its exit code.
type Reading string

// The readings.
const (
	// OnSuccess reads JSON only after exit code 0.
	OnSuccess Reading = "onSuccess"
	// Always reads JSON after any exit code, which has its effect too. A reason in the JSON wins.
	Always Reading = "always"
	// Instead takes standard output, or standard error if that is empty. If it is
	// JSON, the exit code has no effect. If not, it is the exit's text.
	Instead Reading = "instead"
)
