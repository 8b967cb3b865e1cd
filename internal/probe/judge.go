package probe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/hooktrace"
	"github.com/plugfest/plugfest/internal/inspect"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target"
)

// A judge holds one turn's observation against what the readers predicted.
type judge struct {
	seen    *client.Observation
	options client.Options
	tracer  *hooktrace.Tracer
	round   []*plugin.Plugin
	outputs map[*plugin.Hook]*client.HookOutput // of the hooks that fired
	target  target.Target
	told    string       // all the text that the model was sent
	claimed map[int]bool // observed items that a prediction accounts for
}

// components judges a plugin. If one of the unread did load, it shows among the surprises.
func (j *judge) components(plug *plugin.Plugin, unread []*plugin.Component) []Component {
	var rows []Component
	items := j.match(plug)
	for _, prompt := range plug.Prompts {
		if !j.options.RunCode && rejectedForCode(plug) {
			const why = "a hook or server is predicted to stop the plugin from loading, and was taken out; --run leaves it in"
			rows = append(rows, predict(plug, &prompt.Component).unverified(why))
			continue
		}
		rows = append(rows, j.prompt(plug, prompt, items[prompt]))
	}
	for _, hook := range plug.Hooks {
		rows = append(rows, j.hook(plug, hook))
	}
	for _, server := range plug.Servers {
		rows = append(rows, j.server(plug, server))
	}
	for _, module := range inspect.ModuleRows(plug) {
		rows = append(rows, j.module(plug, module))
	}
	for _, c := range unread {
		if c.Kind.IsCode() && !j.options.RunCode {
			rows = append(rows, predict(plug, c).unverified(notRun))
		} else {
			rows = append(rows, predict(plug, c).dropped("", ""))
		}
	}
	return rows
}

// rejectedForCode reports whether the fault that loses the whole plugin is in a hook or a server.
func rejectedForCode(plug *plugin.Plugin) bool {
	return plug.Rejected != "" && slices.ContainsFunc(plug.Components()[len(plug.Prompts):], func(c *plugin.Component) bool {
		return c.Untranslatable && strings.HasSuffix(c.Reason, plug.Rejected)
	})
}

func isNamed(plug *plugin.Plugin, name string) bool {
	return name == plug.Name || name == installName(plug)
}

// match pairs a plugin's prompts with observed items, each at most once. Where
// two prompts share a name, the one that was expected to load gets the item.
func (j *judge) match(plug *plugin.Plugin) map[*plugin.Prompt]*client.Item {
	prompts := slices.SortedStableFunc(slices.Values(plug.Prompts), func(a, b *plugin.Prompt) int { return cmp.Compare(a.Status, b.Status) })
	sameKind := func(p *plugin.Prompt, item *client.Item) bool { return string(p.Kind) == string(item.Kind) }
	matches := map[*plugin.Prompt]*client.Item{}
	for _, same := range []func(*plugin.Prompt, *client.Item) bool{
		func(p *plugin.Prompt, item *client.Item) bool { return p.File != nil && item.File == fileIn(plug, p) },
		func(p *plugin.Prompt, item *client.Item) bool { return p.Name == item.Name && sameKind(p, item) },
		// Some clients do not tell a skill from a command or a workflow.
		func(p *plugin.Prompt, item *client.Item) bool {
			return p.Name == item.Name && item.Kind != client.Agent && p.Kind != plugin.Agent && p.Kind != plugin.Rule
		},
	} {
		for _, prompt := range prompts {
			for i := range j.seen.Items {
				item := &j.seen.Items[i]
				if matches[prompt] == nil && !j.claimed[i] && (item.Plugin == "" || isNamed(plug, item.Plugin)) && same(prompt, item) {
					matches[prompt], j.claimed[i] = item, true
				}
			}
		}
	}
	return matches
}

func fileIn(plug *plugin.Plugin, prompt *plugin.Prompt) string {
	if prompt.File == nil || !plug.Dir.Holds(prompt.File.Path) {
		return "."
	}
	return plug.Dir.Rel(prompt.File)
}

func (j *judge) prompt(plug *plugin.Plugin, prompt *plugin.Prompt, item *client.Item) Component {
	row := predict(plug, &prompt.Component)
	complaint := j.complaint(plug, fileIn(plug, prompt))
	switch {
	case prompt.Kind == plugin.Rule:
		return j.rule(row, plug, prompt)
	case item == nil && prompt.Status != plugin.Dropped && !prompt.Listed && prompt.Fields.Has("user-invocable") && j.refusal(plug) == "":
		return row.unverified("neither the model nor the user is offered it")
	case item == nil:
		return row.dropped(cmp.Or(complaint, j.refusal(plug)), "the client does not offer it, and does not say why")
	}
	row = row.loaded()
	row.Name, row.Listed, row.Description = item.Name, item.Listed, item.Description
	switch {
	case prompt.Listed && !item.Listed:
		row = row.degraded(cmp.Or(complaint, "the model is not told of it")).mistaken("predicted to be listed")
	case prompt.Status == plugin.Dropped:
	case item.Listed && !prompt.Listed:
		row = row.mistaken("predicted to be hidden from the model")
	case item.Name != prompt.Name:
		row = row.mistaken(fmt.Sprintf("predicted under the name %q", prompt.Name))
	case item.Listed && strings.TrimSpace(item.Description) != strings.TrimSpace(prompt.Description):
		row = row.mistaken(fmt.Sprintf("predicted with the description %q", prompt.Description))
	}
	// A client may keep a broken file, so that a user can call it, and never tell the model.
	row.hidden = !item.Listed && !prompt.ManualOnly && row.Status == Degraded && (prompt.Listed || prompt.Kind != plugin.Command)
	return row
}

// rule looks for a rule's longest line in what the model was sent.
func (j *judge) rule(row Component, plug *plugin.Plugin, rule *plugin.Prompt) Component {
	lines := strings.Split(rule.Instructions(), "\n")
	longest := strings.TrimSpace(slices.MaxFunc(lines, func(a, b string) int { return cmp.Compare(len(a), len(b)) }))
	switch {
	case longest == "" || strings.HasPrefix(longest, "@"):
		return row.unverified("it has no text of its own to look for")
	case strings.Contains(j.told, longest):
		row.Listed, row.Description = rule.Listed, rule.Description
		return row.loaded()
	case rule.Trigger != plugin.Always && rule.Status != plugin.Dropped:
		return row.unverified("it applies only to some requests")
	}
	return row.dropped(j.refusal(plug), "the model was not sent its text")
}

// surprises lists what loaded although no reader expected it.
func (j *judge) surprises() []Component {
	var rows []Component
	for i, item := range j.seen.Items {
		if j.claimed[i] {
			continue
		}
		plug := j.round[max(slices.IndexFunc(j.round, func(p *plugin.Plugin) bool { return isNamed(p, item.Plugin) }), 0)]
		row := predict(plug, &plugin.Component{
			Kind: plugin.Kind(item.Kind), Target: plug.Target, Name: item.Name, Status: plugin.Dropped,
			At: cmp.Or(plug.Dir.Find(item.File), plug.Dir).At(),
		}).loaded()
		if plug.Modules != nil && j.options.RunCode { // nothing was predicted of what they register
			row.Predicted, row.Mismatch = inspect.Unknown, ""
		}
		row.Listed, row.Description = item.Listed, item.Description
		rows = append(rows, row)
	}
	return rows
}

// complaint returns what the client said about one file of a plugin.
func (j *judge) complaint(plug *plugin.Plugin, file string) string {
	for _, problem := range j.seen.Problems {
		if isNamed(plug, problem.Plugin) && problem.File == file {
			return problem.Message
		}
	}
	return ""
}

// refusal returns why the client would not install or load a plugin as a whole, if it said.
func (j *judge) refusal(plug *plugin.Plugin) string {
	if slices.ContainsFunc(j.seen.Items, func(item client.Item) bool { return isNamed(plug, item.Plugin) }) {
		return "" // some of it did load
	}
	for _, problem := range j.seen.Problems {
		named := isNamed(plug, problem.Plugin)
		notInstalled := problem.Channel == "install" && (named || problem.Plugin == "")
		notLoaded := problem.Channel == "listing" && named && problem.File == ""
		if notInstalled || notLoaded {
			return problem.Message
		}
	}
	return ""
}
