package opencode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/jsmodule"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
	"github.com/plugfest/plugfest/internal/target/write/writeserver"
)

var (
	// filledStyle is for the texts that the module reads, and so can put the plugin's folders into.
	filledStyle   = writeprompt.BodyStyle{Variables: jsmodule.Variables}
	templateStyle = writeprompt.BodyStyle{Variables: jsmodule.Variables, Placeholders: writeprompt.ByCaller}
)

// Write implements target.Target.
func (Target) Write(o *write.Output) {
	if o.Source.Target == o.Target && o.Source.Modules != nil {
		o.PutManifest(jsmodule.ManifestPath, o.Manifest()) // only its own module knows what is in it
		return
	}
	if o.Own != nil && o.Own.Modules != nil {
		o.Report(rule.FeatureLost, o.Own.Modules[0].At(), "the built package has a generated module in place of this one").
			So("whatever else it registers is left out").Help("declare its commands, hooks and servers as components, and remove it")
	}
	w := module.Start(o)
	// A package of ours that is itself the source keeps its entries. Beside another client's plugin, they are only an earlier build's.
	if o.Source.Target != o.Target {
		w.Data.Delete(manualSkillsKey, skillCommandsKey, agentsKey, commandsKey)
	}
	manual := w.Data.Get(manualSkillsKey).Strings()
	skillStyle := &writeprompt.SkillStyle{
		Dialect: &skills, Body: writeprompt.BodyStyle{Located: true},
		Manual: func(o *write.Output, skill *plugin.Prompt, _ string) { manual = append(manual, builtName(o, skill)) },
	}
	writeprompt.Skills(o, skillStyle)
	w.Rules(skillStyle)
	manual = append(manual, containSamples(o)...)
	w.Data.Set(manualSkillsKey, syntax.NewStrings(write.Distinct(manual)...).OrNil())

	register := func(key string, add func(o *write.Output, entries *syntax.Value)) {
		entries := w.Data.Get(key).Clone()
		add(o, entries)
		w.Data.Set(key, entries.OrNil())
	}
	register(skillCommandsKey, writeSkillCommands)
	register(commandsKey, writeCommands)
	register(agentsKey, writeAgents)
	w.Servers(&servers, trimSignIn)
	w.Hooks(&hooks)
	w.Finish(true)
}

// LoaderFiles implements target.Loader.
func (Target) LoaderFiles() map[string]string { return module.EmptyPackage() }

// Disown implements target.Disowner.
func (Target) Disown(o *write.Output) { module.Disown(o) }

// trimSignIn leaves a server those settings for signing in that OpenCode has too.
func trimSignIn(o *write.Output, l *writeserver.Launch, config *syntax.Value) {
	given := config.Get(keys.SignIn.Name)
	kept := given.Pick("clientId", "clientSecret", "scope", "callbackPort", "redirectUri")
	for _, m := range given.Fields() {
		switch {
		case m.Key == "scopes":
			kept.SetString("scope", strings.Join(m.Value.Strings(), " "))
		case !kept.Has(m.Key):
			o.Degrade(&l.Component, rule.ServerDiffers, m.KeySpan, "the sign-in setting %s has no counterpart", m.Key).So("it has no effect")
		}
	}
	config.Delete(keys.SignIn.Name).Set(keys.SignIn.Name, kept.OrNil())
}

// typedName returns the name under which a command is registered, so that it hides none of OpenCode's own.
func typedName(o *write.Output, name string) string {
	if slices.Contains(textDialect.OwnCommands, name) {
		return o.Name + ":" + name
	}
	return name
}

// putText writes a text whose keys are in the data file.
func putText(o *write.Output, rel string, prompt *plugin.Prompt, text string) *write.Outcome {
	return writeprompt.PutTranslation(o, rel, prompt, strings.ToValidUTF8(strings.TrimLeft(text, "\r\n"), "\uFFFD"))
}

func writeCommands(o *write.Output, entries *syntax.Value) {
	for _, command := range writeprompt.Foreign(o, plugin.Command) {
		// The user types a skill's name as a command's, so the two share their names.
		name := o.Claim(command, "skills", writeprompt.NestedName(command, ":"))
		rel := "commands/" + strings.ReplaceAll(name, ":", "/") + ".md"
		summary := read.OneLine(writeprompt.Summary(command))
		text := template(o, command, writeprompt.Body(o, command, rel, templateStyle))
		entry := syntax.NewObject().SetString(fileKey, rel).SetString("description", summary)
		o.Carry(&command.Component, keys.ManualOnly) // only the user can call a command
		putText(o, rel, command, cmp.Or(strings.TrimSpace(text), escape(summary))+"\n").Written = entry
		entries.Set(typedName(o, name), entry)
	}
}
