package gemini

import (
	"cmp"
	"path"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
)

const allArguments = "{{args}}"

func readCommands(p *read.Pass, plug *plugin.Plugin) {
	places := locate.Present(locate.Default(p, plug.Dir, "commands"))
	for _, found := range locate.Files(p, places, ".toml") {
		plug.Prompts = append(plug.Prompts, readCommand(p, found))
	}
	for _, found := range locate.Files(p, places, ".md") {
		if plug.Manifest != nil && found.File.Parent.Child(path.Base(found.Stem)+".toml") == nil {
			readprompt.AddUnread(p, plug, plugin.Command, strings.ReplaceAll(found.Stem, "/", ":"), found.File,
				"a command must be TOML, not Markdown")
		}
	}
}

func readCommand(p *read.Pass, found locate.Listed) *plugin.Prompt {
	command := &plugin.Prompt{
		Component: plugin.Component{
			Kind: plugin.Command, Target: p.Target, Name: strings.ReplaceAll(found.Stem, "/", ":"), At: found.File.At(),
		}, File: found.File,
	}
	command.ManualOnly = true // the model is never told of a command
	lose := read.DroppingUntranslatable(&command.Component)
	if read.Each(lose, locate.Unreadable(p, found.File)) {
		return command
	}
	file, _ := found.File.Blob.Read() // it has just been read
	fields, err := syntax.ParseFlatTOML(file)
	if err != nil {
		lose(p.Add(err.Finding(rule.InvalidTOML)))
	} else if err := syntax.BOMError(file); err != nil {
		read.Drop(&command.Component, p.Add(err.Finding(rule.ByteOrderMark)))
	} else if !fields.Get("prompt").Is(syntax.String) {
		lose(check.Required(p, fields, "prompt", syntax.String))
	} else if !read.Each(lose, check.Type(p, fields, "description", syntax.String)) {
		command.Fields, command.Summary = fields.Pick("description"), fields.Get("description").Str()
		command.Description, command.Text = command.Summary, neutralPrompt(fields.Get("prompt").Text)
		checkPlaceholders(p, command, fields.Get("prompt"))
	}
	return command
}

func checkPlaceholders(p *read.Pass, command *plugin.Prompt, prompt *syntax.Value) {
	for v := range plugin.Variables(prompt.Text) {
		if written := prompt.Text[v.Start:v.End]; written == writeprompt.AllArguments || v.Meaning == plugin.Root {
			f := p.Report(rule.UnexpandedVariable, prompt.Span.Find(written), "%s is not expanded in a command", written).As(diag.Warning)
			read.Degrade(&command.Component, f.Help("the only variable is %s", allArguments), "the model gets the text as written")
			return
		}
	}
}

// neutralPrompt gives a prompt Claude Code's placeholders.
func neutralPrompt(prompt string) string {
	var out strings.Builder
	for prompt = strings.ReplaceAll(prompt, allArguments, writeprompt.AllArguments); ; {
		before, rest, found := strings.Cut(prompt, "!{")
		command, after, closed := strings.Cut(rest, "}")
		if !found || !closed {
			return out.String() + prompt
		}
		out.WriteString(before + "!`" + command + "`")
		prompt = after
	}
}

// writeCommand writes a command, or a manual-only skill, as TOML at commands/STEM.toml.
func writeCommand(o *write.Output, prompt *plugin.Prompt, stem, preface string) {
	rel := "commands/" + stem + ".toml"
	// No variable expands in a command, but an installed extension's folder is known.
	style := writeprompt.BodyStyle{Root: installedRoot(o), Placeholders: writeprompt.ByCaller}
	body := writeprompt.Body(o, prompt, cmp.Or(skillPath(o, prompt), rel), style)
	if strings.Contains(body, "@{") {
		o.Degrade(&prompt.Component, rule.VariableLost, prompt.Body.Find("@{"), "@{ is plain text in the source").
			So("a command takes it for a file to include")
	}
	body = strings.ReplaceAll(body, "!{", "! {") // else Gemini would run what follows
	body = writeprompt.ReplaceInlineCommands(body, func(command string) string {
		return "!{" + setArgumentsApart(command, `""`) + "}"
	})
	if spelt := writeprompt.SpellOutPositions(prompt, body); spelt != body {
		o.Degrade(&prompt.Component, rule.VariableLost, prompt.At, "a command's arguments cannot be taken one by one").
			So("the model is given them all, and told which is which")
		body = "<argument N> below stands for the Nth word of: " + allArguments + "\n" + spelt
	}
	if mention := "@" + writeprompt.AllArguments; strings.Contains(body, mention) {
		o.Degrade(&prompt.Component, rule.VariableLost, prompt.Body.Find(mention), "a command cannot attach the file that its arguments name").
			So("the model is given the name, and must read the file itself")
	}
	body = strings.ReplaceAll(setArgumentsApart(body, " "), writeprompt.AllArguments, allArguments)
	body = writeprompt.Unescape(o, prompt, body)
	body = cmp.Or(preface+strings.TrimLeft(body, "\r\n"), strings.NewReplacer("!{", "! {", "@{", "@ {").Replace(writeprompt.Summary(prompt)))
	body += linkNote(o, body)
	text := "description = " + syntax.QuoteTOML(read.OneLine(writeprompt.Summary(prompt))) + "\nprompt = " + syntax.QuoteTOML(body) + "\n"
	o.Carry(&prompt.Component, keys.ManualOnly)                                   // only the user can call a command
	writeprompt.PutTranslation(o, rel, prompt, text).Written = syntax.NewObject() // a skill's frontmatter is gone
}

// setArgumentsApart puts a gap between @ or ! and the arguments, whose brace would make a file's name or a shell command of them.
func setArgumentsApart(text, gap string) string {
	for _, sign := range [...]string{"@", "!"} {
		text = strings.ReplaceAll(text, sign+writeprompt.AllArguments, sign+gap+writeprompt.AllArguments)
	}
	return text
}

func skillPath(o *write.Output, prompt *plugin.Prompt) string {
	if prompt.Kind != plugin.Skill && prompt.Kind != plugin.Agent {
		return ""
	}
	return o.Record(&prompt.Component, write.Kept).Path
}

func installedRoot(o *write.Output) string { return "$HOME/.gemini/extensions/" + o.Name }

// linkNote tells the model how to follow a text's paths after gemini extensions link, which leaves only a pointer in the installed folder.
func linkNote(o *write.Output, text string) string {
	if !strings.Contains(text, installedRoot(o)) {
		return ""
	}
	return "\n(If " + installedRoot(o) + " lacks a file named above, use in its place the folder " +
		"that is the source in its .gemini-extension-install.json.)\n"
}

func writeCommands(o *write.Output) {
	for _, command := range writeprompt.Foreign(o, plugin.Command) {
		parts := strings.Split(command.Name, ":")
		for i, part := range parts {
			parts[i] = write.PlainName(part)
		}
		writeCommand(o, command, o.Claim(command, "commands", strings.Join(parts, "/")), "")
		writeprompt.KeepReferred(o, command)
	}
}

// manualSkill turns a skill into a command, which is the only thing that Gemini keeps from the model.
func manualSkill(o *write.Output, skill *plugin.Prompt, dir string) {
	o.Remove(dir + "/" + read.SkillFile)
	preface := ""
	if o.Has(dir) {
		preface = "Relative paths below lead from " + installedRoot(o) + "/" + dir + ".\n\n"
	}
	writeCommand(o, skill, o.Claim(skill, "commands", path.Base(dir)), preface)
}
