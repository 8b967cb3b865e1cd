package simulate

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/hook/protocol"
)

// facts are what a payload can tell.
type facts map[protocol.Fact]*syntax.Value

func text(s string) *syntax.Value { return syntax.NewString(s) }

func timestamp(at time.Time) string { return at.UTC().Format("2006-01-02T15:04:05.000Z") }

func oneLine(value *syntax.Value) string {
	var line bytes.Buffer
	_ = json.Compact(&line, []byte(value.JSON())) // it was just written as JSON
	return line.String()
}

// A moment is something that sets off an event's hooks.
type moment struct {
	event      plugin.Event
	facts      facts
	call       *call            // for an event about a tool
	outcome    protocol.Outcome // after a call
	inSubagent bool
	isEcho     bool // the prompt is the reason with which a hook kept the model going
	isResult   bool // there is no prompt, only a tool's result
}

// setsOff reports whether the client fires one of its events at this moment, whatever the tool.
func (m moment) setsOff(event *protocol.Event) bool {
	switch {
	case m.outcome != "":
		return slices.Contains(event.Outcomes, m.outcome)
	case event.Neutral != m.event, m.isEcho && !event.Echoes, m.isResult && !event.AfterResults, event.NeedsTerminal:
		return false
	case m.event == plugin.UserPromptSubmit, m.event == plugin.Stop:
		return !m.inSubagent || event.InSubagents
	}
	return true
}

// A delivery is a moment as one of the client's events tells it.
type delivery struct {
	payload  string
	subjects []string      // a matcher must select one of these; nil if matchers have no effect
	tool     protocol.Tool // of a call
}

// deliver returns what an event's hooks get, or false if the event does not fire for the moment's tool.
func (t *turn) deliver(m moment, event *protocol.Event) (delivery, bool) {
	var d delivery
	known, fields := maps.Clone(m.facts), event.Fields
	known[protocol.EventName], known[protocol.Time] = text(event.Name), text(timestamp(time.Now()))
	if m.call != nil {
		var found bool
		if d.tool, found = t.toolOf(m.call, event.Tools); !found {
			return d, false
		}
		m.call.addFacts(known, d.tool)
		if m.outcome != "" {
			fields = slices.Concat(fields, d.tool.Result)
		}
	}
	if event.Subject != "" {
		d.subjects = []string{known[event.Subject].Str()}
		if field := event.Field(event.Subject); field != nil {
			d.subjects[0] = ownWord(*field, d.subjects[0])
		}
	}
	if event.Subject == protocol.ToolName {
		d.subjects = append(d.subjects, d.tool.Aliases...)
	}
	d.payload = oneLine(write(fields, known, m.outcome)) + "\n"
	return d, true
}

// toolOf returns how a set of tools has a call's, with its Result filled in.
func (t *turn) toolOf(c *call, set *protocol.Toolset) (protocol.Tool, bool) {
	var tool protocol.Tool
	if c.tool.Server == "" {
		i := slices.IndexFunc(set.Tools, func(other protocol.Tool) bool {
			return other.Neutral == c.tool.Name && (other.Patch != "") == (c.patch != "")
		})
		if i < 0 {
			return tool, false
		}
		tool = set.Tools[i]
	} else {
		if set.MCP == nil {
			return tool, false
		}
		format := cmp.Or(set.MCP.Own, set.MCP.Format)
		fit := set.MCP.Respell
		parts := strings.NewReplacer(
			"{plugin}", fit(t.subject.Plugin.Name), "{server}", fit(c.tool.Server), "{tool}", fit(string(c.tool.Name)),
		)
		tool = protocol.Tool{Name: parts.Replace(format), Result: set.MCP.Result}
	}
	if tool.Result == nil {
		tool.Result = set.Result
	}
	return tool, true
}

// write returns the object that has the fields whose values are known.
func write(fields []protocol.Field, known facts, outcome protocol.Outcome) *syntax.Value {
	object := syntax.NewObject()
	inText := map[string]bool{}
	for _, field := range fields {
		value := valueOf(field, known, outcome)
		if value == nil {
			continue
		}
		object = protocol.Put(object, field.Path, encode(value, field.Encoding))
		if field.Encoding == protocol.JSONText {
			key, _, _ := strings.Cut(field.Path, ".")
			inText[key] = true
		}
	}
	for key := range inText {
		object.Set(key, text(oneLine(object.Get(key))))
	}
	return object
}

func valueOf(field protocol.Field, known facts, outcome protocol.Outcome) *syntax.Value {
	value := known[field.Fact]
	switch {
	case outcome == protocol.Exited && field.Exited != "":
		return fill(field.Exited, known)
	case value == nil:
		return field.Constant()
	case field.Encoding == protocol.Count:
		return known[protocol.Loops]
	case field.Format != "":
		return fill(field.Format, known)
	case value.Is(syntax.String):
		return text(ownWord(field, value.Text))
	}
	return value
}

func fill(format string, known facts) *syntax.Value {
	var holes []string
	for fact, value := range known {
		holes = append(holes, "{"+string(fact)+"}", value.Scalar())
	}
	return text(strings.NewReplacer(holes...).Replace(format))
}

// ownWord returns the client's word for a neutral one.
func ownWord(field protocol.Field, neutral string) string {
	for _, own := range slices.Sorted(maps.Keys(field.Words)) {
		if field.Words[own] == neutral {
			return own
		}
	}
	return neutral
}

func encode(value *syntax.Value, encoding protocol.Encoding) *syntax.Value {
	switch encoding {
	case protocol.Blocks:
		return syntax.NewArray(syntax.NewObject().SetString("type", "text").Set("text", value))
	case protocol.Milliseconds:
		at, _ := time.Parse(time.RFC3339, value.Text) // timestamp wrote it
		return syntax.NewNumber(float64(at.UnixMilli()))
	}
	return value
}
