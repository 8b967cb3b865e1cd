package bridge

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/hook/protocol"
)

//go:embed launcher.sh
var launcherScript string

// launcher returns the launcher with the settings that it needs when there is no Node.js.
func (p *Plan) launcher() string {
	lines := p.surroundings()
	lines = append(lines, "case $1 in")
	for number, entry := range p.Entries {
		lines = append(lines, strconv.Itoa(number)+")")
		for _, setting := range p.settings(entry) {
			lines = append(lines, "\t"+setting)
		}
		lines = append(lines, "\t;;")
	}
	lines = append(lines, "esac")
	return strings.Replace(launcherScript, "# @SETTINGS@", strings.Join(lines, "\n"), 1)
}

func assign(name, value string) string { return name + "=" + syntax.QuoteShell(value) }

// surroundings returns the lines that give a script its own client's variables.
func (p *Plan) surroundings() []string {
	// The plugin's name stands in JSON strings and in a path.
	name := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || strings.ContainsRune(`"\/`, r) {
			return '_'
		}
		return r
	}, p.Plugin.Name)
	lines := []string{assign("plugin", name), assign("shell", p.Source.Shell)}
	values := map[protocol.Setting]string{protocol.PluginRoot: "$root", protocol.Project: "$project", protocol.EnvFile: "/dev/null"}
	if project := p.Target.Variable(protocol.Project); project != nil {
		lines = append(lines, "project=${"+project.Name+":-$PWD}")
	}
	if data := p.Target.Variable(protocol.PluginData); data != nil {
		values[protocol.PluginData] = "$" + data.Name
	} else if p.Plugin.Data != "" {
		values[protocol.PluginData] = "$HOME/" + p.Plugin.Data
		lines = append(lines, `mkdir -p "`+values[protocol.PluginData]+`"`)
	}
	for _, variable := range p.Source.Variables {
		if value := values[variable.Holds]; value != "" && !variable.Placeholder {
			lines = append(lines, "export "+variable.Name+`="`+value+`"`)
		}
	}
	return lines
}

// settings returns the assignments that describe an entry to the launcher.
func (p *Plan) settings(entry *Entry) []string {
	to := p.Target.Named(entry.Event)
	lines := p.noticeSettings(to)
	if entry.Delivers {
		return append(lines, "skipped=yes")
	}
	from := p.Source.Named(entry.Handlers[0].Event)
	for name, holds := range map[string]bool{
		"guards":           entry.Guards,
		"in_plugin":        from.InPlugin,
		"plain_is_context": from.Plain == protocol.Context,
		// Only the bridge can tell a call that failed from one that did not.
		"skipped": slices.Contains(to.Outcomes, protocol.Succeeded) && !slices.Contains(from.Outcomes, protocol.Succeeded) ||
			!slices.Contains(to.Outcomes, protocol.Succeeded) && slices.Equal(from.Outcomes, []protocol.Outcome{protocol.Succeeded}),
	} {
		if holds {
			lines = append(lines, name+"=yes")
		}
	}
	lines = append(lines, p.refusalSettings(from, to, entry.Handlers[0].FailClosed)...)
	slices.Sort(lines)
	return lines
}

// refusalSettings says how to tell that a script objects, and how to pass that on. After a call, an objection is feedback.
func (p *Plan) refusalSettings(from, to *protocol.Event, failClosed bool) []string {
	objection := protocol.Refuse
	if to.Outcomes != nil {
		objection = protocol.Context
	}
	lines := []string{assign("refusal", p.format(to, objection))}
	switch {
	case failClosed:
		lines = append(lines, "from=1 to=255")
	// An exit code that only shows the user a text, as 2 mostly does in Copilot, is no objection.
	case len(from.Exits) > 0 && from.Exits[0].Effect != protocol.Notify:
		lines = append(lines, fmt.Sprintf("from=%d to=%d", from.Exits[0].From, from.Exits[0].To))
	}
	var constants, reasons []string
	for _, form := range from.Forms {
		if len(form.When) > 0 && (form.Effect == objection || form.Effect == protocol.Ask) {
			constants = append(constants, `"`+protocol.Key(form.When[0].Path)+`" *: *`+string(form.When[0].Value))
			reasons = append(reasons, protocol.Key(form.Text))
		}
	}
	return append(lines, assign("refusing_keys", alternatives(constants)), assign("reason_keys", alternatives(reasons)))
}

func alternatives(patterns []string) string {
	slices.Sort(patterns)
	return strings.Join(slices.Compact(patterns), "|")
}

// noticeSettings says how to tell the user that translation is off.
func (p *Plan) noticeSettings(to *protocol.Event) []string {
	lines := []string{assign("context", p.format(to, protocol.Context))}
	if session := to.Field(protocol.Session); session != nil {
		lines = append(lines, assign("session_key", session.Path))
	}
	if to.Quiet != nil {
		lines = append(lines, assign("quiet", p.answer(to, to.Quiet)))
	}
	// The notice joins a script's own answer, so it needs a key at the top.
	for _, effect := range [...]protocol.Effect{protocol.Notify, protocol.Context} {
		if form := to.Form(effect); form != nil && !strings.Contains(form.Text, ".") {
			lines = append(lines, assign("notice_key", form.Text))
			break
		}
	}
	if p.Target.Closed {
		lines = append(lines, "notice_clashes=yes")
	}
	if exit := to.Exit(protocol.Notify); exit != nil {
		lines = append(lines, "notice_status="+strconv.Itoa(exit.From))
	}
	return lines
}

// format returns the answer that asks for an effect, with %s for its text. It returns "" if there is none.
func (p *Plan) format(event *protocol.Event, effect protocol.Effect) string {
	form := event.Form(effect)
	if form == nil {
		return ""
	}
	return p.answer(event, slices.Concat(event.Quiet, form.When, []protocol.Field{protocol.Const(form.Text, "%s")}))
}

// answer returns the JSON that has some constants, and the event's name where the target wants it.
func (p *Plan) answer(event *protocol.Event, constants []protocol.Field) string {
	parent, _, _ := strings.Cut(p.Target.EventKey, ".")
	if slices.ContainsFunc(constants, func(f protocol.Field) bool { return strings.HasPrefix(f.Path, parent+".") }) {
		constants = append([]protocol.Field{protocol.Const(p.Target.EventKey, event.Name)}, constants...)
	}
	return nest(constants)
}

// nest returns the JSON value that has each constant at its path. Of two at one path, the last counts.
func nest(constants []protocol.Field) string {
	last := constants[len(constants)-1]
	if last.Path == "" {
		return string(last.Value)
	}
	var keys []string
	below := map[string][]protocol.Field{}
	for _, constant := range constants {
		key, rest, _ := strings.Cut(constant.Path, ".")
		if below[key] == nil {
			keys = append(keys, key)
		}
		below[key] = append(below[key], protocol.Field{Path: rest, Value: constant.Value})
	}
	if keys[0] == "0" {
		return "[" + nest(below["0"]) + "]"
	}
	members := make([]string, len(keys))
	for i, key := range keys {
		members[i] = strconv.Quote(key) + ":" + nest(below[key])
	}
	return "{" + strings.Join(members, ",") + "}"
}
