package writeprompt

import (
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/write"
)

// Portable returns a prompt's frontmatter with the description that the
// source's client gives it, and with each shared key in the type that the
// strictest client wants.
func Portable(prompt *plugin.Prompt, description string) *syntax.Value {
	fields := prompt.Fields.Clone().Delete("when_to_use")
	if !fields.Has("description") {
		fields = syntax.Merge(fields.Pick("name").SetString("description", description), fields)
	}
	fields.SetString("description", description)
	if hint := fields.Get("argument-hint"); hint.Is(syntax.Null) {
		fields.Delete("argument-hint")
	} else if hint != nil && hint.Kind != syntax.String {
		fields.SetString("argument-hint", hintText(hint))
	}
	if prompt.ManualOnly || fields.Has(read.ManualOnlyKey) {
		fields.Set(read.ManualOnlyKey, syntax.NewBool(prompt.ManualOnly))
	}
	if value := fields.Get("user-invocable"); value != nil {
		fields.Set("user-invocable", syntax.NewBool(read.Truthy(value)))
	}
	if tools := fields.Get("allowed-tools"); !tools.Is(syntax.String, syntax.Array) {
		fields.Delete("allowed-tools")
	}
	if !fields.Get("metadata").Is(syntax.Object) {
		fields.Delete("metadata")
	}
	return fields
}

// hintText gives back the text that YAML took for a list.
func hintText(hint *syntax.Value) string {
	if raw := hint.Span.Text(); hint.Kind != syntax.Array || strings.HasPrefix(raw, "[") {
		return raw
	}
	return strings.Join(hint.Strings(), " ")
}

// Fit shortens a description to a limit, which 0 lifts, and moves the whole of it into the body.
func Fit(o *write.Output, prompt *plugin.Prompt, description, body string, limit int) (shortened, newBody string) {
	if limit == 0 || read.UTF16Length(description) <= limit {
		return description, body
	}
	at := prompt.FieldAt("description")
	o.Degrade(&prompt.Component, rule.DescriptionShortened, at, "the description is over %d characters long", limit).
		So("it is shortened, and the whole text opens the body").Help("shorten it yourself, to choose what the model sees")
	return shorten(description, limit), "\n" + description + "\n" + body
}

// shorten cuts text at a word so that it fits limit in any client's way of counting.
func shorten(text string, limit int) string {
	end, units := 0, 0
	for i, r := range text {
		units += read.UTF16Length(string(r))
		if units > limit-1 {
			break
		}
		end = i + len(string(r))
	}
	if space := strings.LastIndexAny(text[:end], " \n"); space > end*9/10 {
		end = space
	}
	return strings.TrimSpace(text[:end]) + "…"
}
