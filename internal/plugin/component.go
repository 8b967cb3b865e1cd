package plugin

import (
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/tree"
)

// Kind is a kind of component, spelt as in reports.
type Kind string

// The kinds.
const (
	Skill    Kind = "skill"
	Command  Kind = "command"
	Agent    Kind = "agent"
	Rule     Kind = "rule"
	HookKind Kind = "hook"
	MCP      Kind = "mcp"
	LSP      Kind = "lsp"
	Workflow Kind = "workflow"
)

// Kinds returns every kind, in the order of reports.
func Kinds() []Kind { return []Kind{Skill, Command, Agent, Rule, HookKind, MCP, LSP, Workflow} }

// Noun names the kind in a sentence.
func (k Kind) Noun() string {
	switch k {
	case MCP:
		return "MCP server"
	case LSP:
		return "language server"
	default:
		return string(k)
	}
}

// IsCode reports whether a client starts components of the kind unasked.
func (k Kind) IsCode() bool { return k == HookKind || k == MCP || k == LSP }

// Status says what a client makes of a component.
type Status uint8

// The statuses, from best to worst.
const (
	Loaded Status = iota
	Degraded
	Dropped
)

func (s Status) String() string { return [...]string{"loaded", "degraded", "dropped"}[s] }

// A Component is what every part of a plugin has in common.
type Component struct {
	Kind   Kind
	Target string // whose reading this is
	Name   string // as that client calls it, less any plugin prefix
	At     diag.Span

	Description string // the text that the model gets
	Reason      string // why it is degraded or dropped
	Status      Status
	Listed      bool // the model is told of it
	// Untranslatable marks a component whose meaning cannot be told, so that no build can carry it.
	// One that is only misplaced or misspelt for its client is Dropped, and can still be translated.
	Untranslatable bool
	// LeftOut marks one that a build goes on without, since the author has accepted its error. It is Untranslatable too.
	LeftOut bool
}

// Base returns the component itself, for code that takes prompts, hooks and servers alike.
func (c *Component) Base() *Component { return c }

// Lower worsens the status. The first reason for the worst status stays.
func (c *Component) Lower(status Status, reason string) {
	if status > c.Status {
		c.Status, c.Reason = status, reason
	}
	if status == Dropped {
		c.Listed = false
	}
}

// A Prompt is a skill, command, agent or rule: instructions with frontmatter.
// A workflow, which is a script, is offered to the model in the same way and is a Prompt without a Body.
type Prompt struct {
	Component
	File   *tree.Node    // nil if it is written inside a manifest
	Fields *syntax.Value // the frontmatter as this client reads it; may be nil
	Body   diag.Span
	// Text stands in for Body where the instructions are not a stretch of the file.
	Text string

	// Summary is the description as the client understood it, before it is
	// escaped or cut for the listing.
	Summary string

	Tools   ToolPolicy // of an agent, or of a skill while it runs
	Servers []*Server  // those that only this agent has
	Model   ModelSize

	ManualOnly bool     // the author keeps it from the model
	Trigger    Trigger  // when a rule applies
	Globs      []string // for OnGlob
}

// Instructions returns the text after the frontmatter.
func (p *Prompt) Instructions() string {
	if p.Text != "" {
		return p.Text
	}
	return p.Body.Text()
}

// FieldAt returns the span of a frontmatter value, or the prompt's own.
func (p *Prompt) FieldAt(key string) diag.Span { return p.Fields.Get(key).At().Or(p.At) }

// ModelSize is an agent's choice of model, in terms that carry across vendors.
type ModelSize uint8

// The sizes.
const (
	Inherit ModelSize = iota
	Small
	Medium
	Large
	OtherModel // a name that says nothing of size
)

// Trigger says when a rule applies.
type Trigger uint8

// The triggers.
const (
	Always Trigger = iota
	OnGlob
	OnRequest // when the model finds its description relevant
	Manual
)

// A Hook is one handler of one event. Its Name is the client's name for the event.
type Hook struct {
	Component
	Event   Event         // "" if Claude Code has no such event
	Root    *syntax.Value // the whole hooks file
	Group   *syntax.Value // the object that holds the matcher
	Handler *syntax.Value

	Type    string
	Matcher string
	// Selects tests a name against the matcher, as the client does. It is nil for a hook that is malformed.
	Selects func(subject string) (bool, error)
	// Tools is what a tool event's matcher selects; nil selects all.
	Tools   []Tool
	Command *syntax.Value
	Seconds float64 // the timeout; 0 leaves it to the client
	// InPlugin says that the command starts in the plugin's folder, not in the user's.
	InPlugin bool
	Files    []*tree.Node // those of the plugin that the command needs
	// Astray are those that it names by a relative path, which leads from the user's folder.
	Astray []StrayPath
}

// A StrayPath is a word of a command that misses the bundled file which it is meant for.
type StrayPath struct {
	Written string
	At      diag.Span
	File    string // from the plugin's root
}

// IsPowerShell reports whether the handler says that its command is for PowerShell.
func (h *Hook) IsPowerShell() bool {
	return h.Handler.Get("shell").Str() == "powershell" || h.Handler.Get("powershell") == h.Command
}

// Transport is how a client reaches an MCP server.
type Transport int

// The transports.
const (
	Stdio Transport = iota
	HTTP
	SSE
)

// A Server is an MCP or language server. Its values keep their spans and their
// variables, in whichever client's spelling.
type Server struct {
	Component
	Config    *syntax.Value // as written
	Transport Transport

	Command, Cwd, URL *syntax.Value
	Args              []*syntax.Value
	Env, Headers      *syntax.Value
	Tools             ToolPolicy    // which of its tools the model is offered
	Extra             *syntax.Value // the keys that the fields above do not cover
	// InProject says that without a Cwd it starts in the user's project, not in the plugin.
	InProject bool
	// ExpandsUnbraced says that its client takes $NAME from the environment too, and not only ${NAME}.
	ExpandsUnbraced bool
	Files           []*tree.Node // those of the plugin that it needs to start
}
