package qwen

import (
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
	"github.com/plugfest/plugfest/internal/target/write/writeserver"
)

var skillStyle = writeprompt.SkillStyle{Dialect: &skills, Body: writeprompt.BodyStyle{Located: true}, Trim: trimSkill}

// Write implements target.Target.
//
// The manifest gets no displayName, since a command that clashes with another would be renamed after it, spaces and all.
func (Target) Write(o *write.Output) {
	manifest := o.Manifest("version", "description")
	writeprompt.Skills(o, &skillStyle)
	writeCommands(o, manifest)
	writeAgents(o)
	writeRules(o, manifest)
	writeHooks(o, manifest)
	if all, own := writeserver.Translate(o, func(l *writeserver.Launch) *syntax.Value { return writeServer(o, l) }); !own {
		manifest.Set("mcpServers", all)
	}
	o.PutManifest(manifestPath, manifest)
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
