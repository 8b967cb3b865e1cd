package qwen

import (
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
	"github.com/plugfest/plugfest/internal/target/write/writeserver"
)

var skillStyle = writeprompt.SkillStyle{Dialect: &skills, Body: writeprompt.BodyStyle{Located: true}, Trim: trimSkill}

// Write implements target.Target.
func (Target) Write(o *write.Output) {
	manifest := o.Manifest("displayName", "version", "description")
	writeprompt.Skills(o, &skillStyle)
	writeCommands(o, manifest)
	writeAgents(o)
	writeRules(o, manifest)
	writeHooks(o, manifest)
	dropDisplayName(o, manifest)
	if all, own := writeserver.Translate(o, func(l *writeserver.Launch) *syntax.Value { return writeServer(o, l) }); !own {
		manifest.Set("mcpServers", all)
	}
	o.PutManifest(manifestPath, manifest)
}

// dropDisplayName keeps commands easy to type: one whose name is taken is renamed after the display name, spaces and all.
func dropDisplayName(o *write.Output, manifest *syntax.Value) {
	if o.Own != nil || !manifest.Has("displayName") || !o.Has("commands") {
		return
	}
	manifest.Delete("displayName")
	o.Carry(nil, keys.DisplayName)
	o.Degrade(nil, rule.FieldDropped, o.Source.Manifest.KeyAt("displayName"), "displayName is left out").
		So("it would become part of the name of a command that clashes with another")
}

// trimSkill keeps a description whole in a long listing, and takes out the keys that mean something else to Qwen Code.
func trimSkill(o *write.Output, skill *plugin.Prompt, fields *syntax.Value) {
	if description := fields.Get("description").Str(); strings.Contains(strings.TrimSpace(description), "\n") {
		fields.SetString("description", read.OneLine(description))
	}
	if skill.Target != o.Target {
		fields.Delete("model", "paths", "allowedTools")
	} else if paths := fields.Get("paths"); paths.Is(syntax.String) {
		fields.Set("paths", syntax.NewStrings(read.SplitOutside(paths.Text, "{", "}", ",")...))
	}
}
