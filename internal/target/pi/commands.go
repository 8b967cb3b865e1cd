package pi

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/jsmodule"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
	"github.com/plugfest/plugfest/internal/tree"
)

// plainDollar is a dollar sign that starts no placeholder.
// pi has no escape, but no argument has the number 0, so this is always its default.
const plainDollar = "${0:-$}"

// placeholder matches all that pi replaces in a command.
// Its groups are a word and its default, the start of a slice, and a plain word.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{(\d+|ARGUMENTS|@):-([^}]*)\}|\$\{@:(\d+)(?::\d+)?\}|\$(ARGUMENTS|@|\d+)`)
})

// placeholderStart matches the start of one, whether or not it is ever closed.
var placeholderStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$(ARGUMENTS|@|\d|\{(\d+|ARGUMENTS|@):)`) })

// ownCommands are pi's own, which its terminal runs in place of a package's.
var ownCommands = []string{
	"bug", "changelog", "clone", "compact", "copy", "export", "fork", "hotkeys", "import", "llama", "login", "logout", "mcp", "model",
	"name", "new", "quit", "reload", "resume", "scoped-models", "session", "settings", "share", "thinking", "tree", "trust",
}

// readCommands reads prompt templates. Only our own module puts the plugin's folders into one.
func readCommands(p *read.Pass, plug *plugin.Plugin, files []*tree.Node, hasOurModule bool) {
	for _, file := range files {
		command, front := readprompt.Open(p, plugin.Command, strings.TrimSuffix(file.Name, ".md"), file, frontmatter)
		command.ManualOnly = true // the model is never told of a command
		plug.Prompts = append(plug.Prompts, command)
		if front == nil || !readCommandFields(p, command, front) {
			continue
		}
		if slices.Contains(ownCommands, command.Name) {
			f := p.Report(rule.Shadowed, command.At, "the client has its own command /%s", command.Name).See(file.At(), "hidden by it")
			read.Degrade(&command.Component, f.Help("rename the file"), "in its terminal, that one runs instead")
		}
		checkVariables(p, command, hasOurModule)
		if text := withNeutralPlaceholders(command.Body.Text()); text != command.Body.Text() {
			command.Text = text
		}
	}
}

// readCommandFields reports whether the command loads. Frontmatter that pi does not find is part of the text.
func readCommandFields(p *read.Pass, command *plugin.Prompt, front *syntax.Frontmatter) bool {
	switch front.Trouble {
	case syntax.Absent:
	case syntax.BadFence, syntax.BadEncoding:
		for _, f := range readprompt.Trouble(p, front) {
			read.Degrade(&command.Component, f.As(diag.Warning), "the model gets the whole file as it is")
		}
	default:
		if read.Each(read.DroppingUntranslatable(&command.Component), faults(p, front)...) {
			return false
		}
	}
	command.Summary = command.Fields.Get("description").Str()
	command.Description = command.Summary
	return true
}

func checkVariables(p *read.Pass, command *plugin.Prompt, hasOurModule bool) {
	body := command.Body.Text()
	for v := range plugin.Variables(body) {
		isFilled := hasOurModule && v.Braced && slices.Contains(jsmodule.Variables, v.Name)
		if written := body[v.Start:v.End]; v.Meaning == plugin.Root && !isFilled && !v.HasDefault {
			f := p.Report(rule.UnexpandedVariable, command.Body.Find(written), "%s is not expanded in a command", written).As(diag.Warning)
			read.Degrade(&command.Component, f.Help("let plugfest build rewrite it"), "the model gets the text as written")
			return
		}
	}
}

// withNeutralPlaceholders gives a command Claude Code's placeholders, and says in words what those cannot.
func withNeutralPlaceholders(body string) string {
	if !strings.Contains(body, "$") {
		return body
	}
	return placeholder().ReplaceAllStringFunc(body, func(written string) string {
		parts := placeholder().FindStringSubmatch(written)
		word, fallback, sliceStart := parts[1]+parts[4], parts[2], parts[3]
		neutral := writeprompt.AllArguments
		switch number, err := strconv.Atoi(word); {
		case sliceStart != "":
			return neutral + " (from word " + sliceStart + " on)"
		case err == nil && number == 0:
			return fallback
		case err == nil:
			neutral += fmt.Sprintf("[%d]", number-1)
		}
		if fallback != "" {
			return neutral + " (by default " + fallback + ")"
		}
		return neutral
	})
}

// writeCommands writes the commands as prompt templates, and reports whether one needs the module for the plugin's folders.
func writeCommands(o *write.Output) (paths []string, needsModule bool) {
	for _, name := range ownCommands {
		o.FreeName("commands", name, "")
	}
	for _, command := range writeprompt.Foreign(o, plugin.Command) {
		rel := "commands/" + o.Claim(command, "commands", writeprompt.FlatName(command)) + ".md"
		style := writeprompt.BodyStyle{Variables: jsmodule.Variables, Placeholders: writeprompt.ByCaller}
		body := withOwnPlaceholders(o, command, writeprompt.Body(o, command, rel, style))
		fields := writeprompt.Portable(command, writeprompt.Summary(command)).Pick("description", "argument-hint")
		o.Carry(&command.Component, keys.ManualOnly) // only the user can call a command
		writeprompt.Put(o, rel, command, fields, body)
		writeprompt.KeepReferred(o, command)
		paths = append(paths, "./"+rel)
		isUsed := func(variable string) bool { return strings.Contains(body, "${"+variable+"}") }
		needsModule = needsModule || slices.ContainsFunc(jsmodule.Variables, isUsed)
	}
	return paths, needsModule
}

// withOwnPlaceholders gives a command pi's placeholders.
// It keeps pi from taking anything else for one, such as a price or a script's $1.
func withOwnPlaceholders(o *write.Output, command *plugin.Prompt, body string) string {
	const sign = "\x00placeholder:" // stands in for the dollar sign until the others are escaped
	body = writeprompt.AskToRun(o, command, body)
	body = writeprompt.RespellPositions(command, body, func(word int) string { return sign + strconv.Itoa(word) })
	body = writeprompt.ReplaceUnescaped(body, writeprompt.AllArguments, sign+"ARGUMENTS")
	body = writeprompt.Unescape(o, command, body)
	if !strings.Contains(body, sign) {
		// Other clients pass on the arguments of a command that has no place for them, and pi would drop them.
		body = strings.TrimRight(body, "\r\n") + "\n\n" + sign + "ARGUMENTS\n"
	}
	return strings.ReplaceAll(escapePlaceholders(body), sign, "$")
}

func escapePlaceholders(text string) string {
	var escaped strings.Builder
	for {
		at := placeholderStart().FindStringIndex(text)
		if at == nil {
			return escaped.String() + text
		}
		escaped.WriteString(text[:at[0]] + plainDollar)
		text = text[at[0]+1:]
	}
}
