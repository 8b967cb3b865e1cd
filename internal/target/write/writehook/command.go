package writehook

import (
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/hook/protocol"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/write"
)

// commandLine returns a hook's command as one line of shell, with its arguments, folder and variables.
func (t *translation) commandLine() string {
	handler, line := t.hook.Handler, t.hook.Command.Text
	if args := handler.Get("args"); args != nil {
		line = write.ShellLine(append([]string{line}, args.Strings()...))
	}
	var before strings.Builder
	for _, m := range handler.Get(t.source.Keys.Env).Fields() {
		before.WriteString("export " + write.ShellLine([]string{m.Key + "=" + m.Value.Scalar()}) + "; ")
	}
	if folder := t.folder(); folder != "" {
		before.WriteString("cd " + write.ShellLine([]string{folder}) + " || exit; ")
	}
	return before.String() + line
}

// folder returns where a handler asks to start, or "".
// A relative one is in the user's project, unless the command finds its files only in the plugin.
func (t *translation) folder() string {
	folder := t.hook.Handler.Get(t.source.Keys.Folder).Str()
	switch {
	case folder == "" || path.IsAbs(folder) || strings.ContainsAny(folder[:1], "$~"):
		return folder
	case t.hook.Astray != nil:
		return plugin.RootVariable + "/" + folder
	}
	if project := t.source.Variable(protocol.Project); project != nil {
		return "${" + project.Name + "}/" + folder
	}
	return folder
}

// optionExports returns the shell that gives a hook the user options that it reads, under its own client's names.
func (w *writer) optionExports(t *translation) string {
	var exports strings.Builder
	for _, option := range w.Source.Options {
		name := optionVariable(t.source, option)
		if name == optionVariable(w.target, option) || !read.MadeOf(name, "_") || !t.scripts.mention(name) {
			continue
		}
		value := "${" + optionVariable(w.target, option) + "}"
		if w.target.OptionPrefix == "" {
			value = w.OptionAsEnvironment(&t.hook.Component, plugin.Variable{Name: option.Key}, t.hook.At)
		}
		exports.WriteString("export " + name + `="` + value + `"; `)
	}
	return exports.String()
}

// optionVariable returns the variable in which a client's hooks get a user option.
func optionVariable(client *protocol.Protocol, option plugin.Option) string {
	if client.OptionPrefix == "" {
		return write.OptionVariable(option)
	}
	return client.OptionPrefix + strings.ToUpper(option.Key)
}

// directCommand returns a hook's command for a target that runs it without the bridge.
func (w *writer) directCommand(t *translation) string {
	w.Carry(&t.hook.Component, keys.Key{Name: t.source.Keys.Env}, keys.Key{Name: t.source.Keys.Folder})
	command := w.optionExports(t) + w.respell(t.hook, t.commandLine(), w.variable)
	for _, name := range w.Source.ScriptVariables() {
		if !slices.Contains(w.style.Dialect.Variables(), name) {
			command = "export " + name + `="` + w.variable(plugin.MeaningOf(name)) + `"; ` + command
		}
	}
	if w.lacksDataFolder(t) {
		command = `mkdir -p "` + w.variable(plugin.Data) + `"; ` + command
	}
	to := t.routes[0].event
	switch {
	case !t.from.InPlugin:
		return w.inProject(to, command)
	case !to.InPlugin:
		return `cd "` + w.variable(plugin.Root) + `"; ` + command
	}
	return command
}

// setModes makes a hook's scripts executable, if its own client would have done that before running them.
func (w *writer) setModes(t *translation) {
	if !t.source.SetsModes {
		return
	}
	for _, file := range t.hook.Files {
		rel := w.Source.Dir.Rel(file)
		if blob := w.Files[rel]; blob != nil && !blob.Executable() && strings.HasPrefix(blob.Text(), "#!") {
			w.Put(rel, blob.Text(), file.At())
		}
	}
}

// inProject makes a command start in the user's project, if the target would start it in the plugin.
func (w *writer) inProject(event *protocol.Event, command string) string {
	project := read.Spelling(w.style.Dialect.Variables(), plugin.Project)
	if !event.InPlugin || project == "" {
		return command
	}
	return `cd "` + project + `"; ` + command
}

// lacksDataFolder reports whether a hook may use a data folder that the target does not have, and warns of it.
func (w *writer) lacksDataFolder(t *translation) bool {
	isData := func(name string) bool { return plugin.MeaningOf(name) == plugin.Data }
	uses := plugin.Uses(t.commandLine(), plugin.Data) || slices.ContainsFunc(w.Source.ScriptVariables(), isData)
	if !uses || w.target.Variable(protocol.PluginData) != nil {
		return false
	}
	w.Degrade(&t.hook.Component, rule.VariableLost, t.hook.At, "hooks have no data folder").
		So("the hook makes and uses ~/.plugin-data/NAME, which no uninstall removes")
	return true
}

// dataFolder returns the folder, below the user's home, that stands in for the plugin's data folder.
func (w *writer) dataFolder() string { return ".plugin-data/" + w.Name }

// variable returns the target's variable for a meaning, or the nearest thing that a shell can work out.
func (w *writer) variable(meaning plugin.Meaning) string {
	if own := read.Spelling(w.style.Dialect.Variables(), meaning); own != "" {
		return own
	}
	if meaning == plugin.Data {
		return "${HOME}/" + w.dataFolder()
	}
	return "${PWD}"
}

// respell gives a command's variables another spelling, quotes them, and roots the relative paths of bundled scripts.
func (w *writer) respell(hook *plugin.Hook, command string, spell func(plugin.Meaning) string) string {
	if script, err := syntax.ParseShell(command); err == nil {
		command = diag.Apply(command, append(quoteEdits(command, script), w.rootEdits(hook, script)...))
	}
	foreign := hook.Target != w.Target
	return plugin.Expand(command, func(v plugin.Variable) (string, bool) {
		switch {
		case v.Meaning == plugin.Separator:
			return "/", true
		case v.Meaning == plugin.UserOption && foreign:
			return w.OptionAsEnvironment(&hook.Component, v, hook.At), true
		case v.Name == "PWD" && foreign && w.namesRootSo(hook):
			return spell(plugin.Root), true
		case v.Meaning == plugin.Environment, v.Meaning == plugin.UserOption, w.onlyTests(hook, command, v):
			return "", false
		case !foreign && slices.Contains(w.style.Dialect.Variables(), v.Name):
			return "", false
		}
		return spell(v.Meaning), true
	})
}

// namesRootSo reports whether the working folder is the only name that a hook's client has for the plugin's folder.
func (w *writer) namesRootSo(hook *plugin.Hook) bool {
	return hook.InPlugin && w.HookProtocol(hook.Target).Variable(protocol.PluginRoot) == nil
}

// onlyTests reports whether a command has another client's variable only to tell which client runs it.
func (w *writer) onlyTests(hook *plugin.Hook, command string, v plugin.Variable) bool {
	isOwn := slices.ContainsFunc(w.HookProtocol(hook.Target).Variables, func(own protocol.Variable) bool { return own.Name == v.Name })
	before := strings.TrimRight(command[:v.Start], ` "`)
	return !isOwn && (strings.HasSuffix(before, " -n") || strings.HasSuffix(before, " -z"))
}
