package protocol

import (
	"encoding/json"
	"slices"
	"strings"
)

// A Fact is something that a payload can tell, whatever a client calls it.
type Fact string

// The facts of a session.
const (
	Session        Fact = "session"
	Folder         Fact = "folder" // the working folder
	TranscriptPath Fact = "transcriptPath"
	EventName      Fact = "eventName" // the event's own Name
	Time           Fact = "time"      // as RFC 3339
	Model          Fact = "model"
	PermissionMode Fact = "permissionMode"
	Source         Fact = "source" // why it starts: startup, resume, clear or compact
	EndReason      Fact = "endReason"
	Prompt         Fact = "prompt"
	LastReply      Fact = "lastReply"
	KeptGoing      Fact = "keptGoing" // true if a hook has already kept the model from stopping
	Loops          Fact = "loops"     // how often that has happened in this turn
	Trigger        Fact = "trigger"   // of a compaction: manual or auto
	Message        Fact = "message"
	MessageKind    Fact = "messageKind"
	AgentID        Fact = "agentID"
	AgentType      Fact = "agentType"
	AgentRecord    Fact = "agentRecord" // the path of a subagent's transcript
)

// The facts of a tool call.
const (
	ToolName   Fact = "toolName"
	Input      Fact = "input" // the arguments, under the client's own names
	CallID     Fact = "callID"
	Server     Fact = "server" // of an MCP tool
	ServerTool Fact = "serverTool"
	Output     Fact = "output" // as text
	ExitCode   Fact = "exitCode"
	Error      Fact = "error"
	// FileContent is the text of the file that the call is about to read.
	FileContent Fact = "fileContent"
)

// Argument is the fact that is one argument of the call, by Claude Code's name for it.
func Argument(name string) Fact { return Fact("arguments." + name) }

// A Field is one value in a JSON object: a fact, or a constant.
type Field struct {
	// Path has a dot between keys. A key that is a number is an index in a list, and * joins the texts of all its items.
	Path string `json:"path"`
	Fact Fact   `json:"fact,omitempty"`
	// Value is the constant, or what stands in for a fact that is not known. Without it such a field is left out.
	Value    json.RawMessage `json:"value,omitempty"`
	Encoding Encoding        `json:"encoding,omitempty"`
	// Words maps the client's words for the fact to the neutral ones. Other words are the same in both.
	Words map[string]string `json:"words,omitempty"`

	// Pattern reads facts out of a text: each named group is the fact of that name.
	// Its dot matches a line break too. A text that does not match is Fact, whole.
	Pattern string `json:"pattern,omitempty"`
	// Format writes such a text, with {fact} for each fact. Exited replaces it after the outcome Exited.
	Format string `json:"format,omitempty"`
	Exited string `json:"exited,omitempty"`
}

// Key returns the last key of a path.
func Key(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }

// An Encoding is how a fact is held, if not as it is.
type Encoding string

// The encodings.
const (
	// JSONText makes the top-level key of the field's path hold its value as JSON in a string.
	JSONText     Encoding = "jsonText"
	Blocks       Encoding = "blocks"       // text, as a list of {"type": "text", "text": ...}
	Count        Encoding = "count"        // KeptGoing, as Loops
	Milliseconds Encoding = "milliseconds" // a time, as a number
)

// At returns the field that holds a fact as it is.
func At(path string, fact Fact) Field { return Field{Path: path, Fact: fact} }

// Const returns a field with a constant value.
func Const[T string | bool | int](path string, value T) Field {
	encoded, _ := json.Marshal(value) // these types always encode
	return Field{Path: path, Value: encoded}
}

// Or returns the field with a value for when its fact is not known.
func (f Field) Or(value string) Field {
	f.Value = Const("", value).Value
	return f
}

// As returns the field with an encoding.
func (f Field) As(encoding Encoding) Field {
	f.Encoding = encoding
	return f
}

// Fields is a list that several events begin with.
type Fields []Field

// And returns a copy of the list with more fields.
func (f Fields) And(more ...Field) Fields { return slices.Concat(f, more) }
