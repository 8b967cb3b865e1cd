package writeprompt

import (
	"cmp"
	"path"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

// A SkillStyle is what a target needs of a skill.
type SkillStyle struct {
	// Dialect is the target's own reader. A file that it reads as the source's client does keeps its bytes.
	Dialect        *readprompt.SkillDialect
	NameIsFolder   bool // the name must be the folder's, and in kebab-case
	MaxDescription int
	Body           BodyStyle
	// Trim, if set, takes out what the target's frontmatter may not hold.
	Trim func(o *write.Output, prompt *plugin.Prompt, fields *syntax.Value)
	// Manual, if set, keeps the skill in dir from the model, where the frontmatter cannot.
	Manual func(o *write.Output, prompt *plugin.Prompt, dir string)
	// ManualIsCommand says that Manual writes the skill anew, as a command.
	ManualIsCommand bool
}

func (style *SkillStyle) bodyOf(prompt *plugin.Prompt) BodyStyle {
	body := style.Body
	if prompt.ManualOnly && style.ManualIsCommand {
		body.Placeholders = ByCaller
	}
	return body
}

// Skills writes the source's skills, each to skills/NAME.
func Skills(o *write.Output, style *SkillStyle) {
	skills := Foreign(o, plugin.Skill)
	folders := make([]string, len(skills))
	// Those already in place keep their folder, as does whatever else is in skills/.
	for _, child := range o.Source.Dir.Child("skills").Children() {
		if !hasSkills(child) {
			o.FreeName("skills", child.Name, "")
		}
	}
	for i, skill := range skills {
		if name := skill.File.Parent.Name; o.SourcePath(skill) == "skills/"+name+"/"+read.SkillFile && style.folder(name) == name {
			folders[i] = o.Claim(skill, "skills", name)
		}
	}
	for i, skill := range skills {
		if folders[i] == "" {
			folders[i] = o.Claim(skill, "skills", style.folder(ownName(skill, o.Source.Dir)))
		}
	}
	for i, skill := range skills {
		moveResources(o, skill, "skills/"+folders[i])
	}
	for i, skill := range skills {
		putSkill(o, style, skill, folders[i])
	}
}

func hasSkills(dir *tree.Node) bool {
	found := dir.Child(read.SkillFile) != nil
	if !found {
		dir.Walk(func(n *tree.Node) bool {
			found = found || n.Name == read.SkillFile
			return !found
		})
	}
	return found
}

func (style *SkillStyle) folder(name string) string {
	if style.NameIsFolder {
		return write.Slug(name)
	}
	return write.PlainName(name)
}

// ownName names a skill by its folder, unless it has none to itself.
func ownName(skill *plugin.Prompt, root *tree.Node) string {
	switch dir := skill.File.Parent; {
	case !strings.EqualFold(skill.File.Name, read.SkillFile):
		return strings.TrimSuffix(skill.File.Name, ".md")
	case dir == root || dir.Name == "skills" && dir.Parent == root:
		return cmp.Or(skill.Fields.Get("name").Scalar(), root.Name)
	default:
		return dir.Name
	}
}

// moveResources brings the other files of a skill's folder to dir.
func moveResources(o *write.Output, skill *plugin.Prompt, dir string) {
	from := o.Source.Dir.Rel(skill.File.Parent)
	if from == dir || !strings.EqualFold(skill.File.Name, read.SkillFile) {
		return
	}
	// Hooks and servers may run scripts from the old place.
	var keepOld bool
	if from == "" { // the skill's folder is the whole plugin
		keepOld = len(o.Source.Hooks)+len(o.Source.Servers) > 0 || o.Source.Manifest != nil
	} else {
		keepOld = o.Source.References()[from]
	}
	skill.File.Parent.Walk(func(n *tree.Node) bool {
		if n.IsDir() {
			return !isSkillFolder(o, n)
		}
		if rel := o.Source.Dir.Rel(n); o.Files[rel] != nil {
			o.Files[path.Join(dir, skill.File.Parent.Rel(n))] = o.Files[rel]
			if !keepOld {
				o.Remove(rel)
			}
		}
		return false
	})
}

func isSkillFolder(o *write.Output, dir *tree.Node) bool {
	for _, prompt := range o.Source.Prompts {
		if prompt.Kind == plugin.Skill && prompt.File.Parent == dir {
			return true
		}
	}
	return false
}

func putSkill(o *write.Output, style *SkillStyle, skill *plugin.Prompt, folder string) {
	dir := "skills/" + folder
	rel := dir + "/" + read.SkillFile
	name := style.claimName(o, skill.Fields.Get("name").Str(), folder)
	if folder != skill.Name && folder != skill.File.Parent.Name && style.folder(skill.Name) == folder {
		o.Report(rule.Renamed, skill.At, "the skill's name %s is not allowed", read.Quoted(skill.Name)).
			So("it is named " + read.Quoted(folder))
	}
	description, body := Fit(o, skill, Summary(skill), Body(o, skill, rel, style.bodyOf(skill)), style.MaxDescription)
	if readsAlike(o, style, skill, name, description) && body == skill.Body.Text() {
		Keep(o, rel, skill)
	} else {
		putSkillFile(o, style, skill, rel, name, description, body)
	}
	keepManual(o, style, skill, dir)
}

// claimName lets a skill keep a name that is not its folder's, if the target allows that and no other skill has it.
func (style *SkillStyle) claimName(o *write.Output, name, folder string) string {
	if name == folder || style.NameIsFolder || write.PlainName(name) != name {
		return folder
	}
	if o.FreeName("skills", name, "") != name {
		return folder
	}
	return name
}

// keepManual keeps a manual-only skill from the model, in a target whose frontmatter has no switch for that.
func keepManual(o *write.Output, style *SkillStyle, prompt *plugin.Prompt, dir string) {
	if prompt.ManualOnly && style.Manual != nil {
		o.Carry(&prompt.Component, keys.ManualOnly)
		style.Manual(o, prompt, dir)
	}
}

// readsAlike asks the target's reader whether the file is good as it stands.
func readsAlike(o *write.Output, style *SkillStyle, skill *plugin.Prompt, name, description string) bool {
	pass := read.Pass{Target: o.Target}
	seen := style.Dialect.Read(&pass, o.Source.Plugin, skill.File)
	if style.Trim != nil {
		trimmed := seen.Fields.Clone()
		o.Trial(func(trial *write.Output) { style.Trim(trial, skill, trimmed) })
		if !trimmed.Equal(seen.Fields) {
			return false
		}
	}
	// YAML that only a repair pass reads is rewritten, since such passes come and go.
	document, _ := skill.File.Blob.Document()
	if document.Exact().Fields == nil || seen.Status == plugin.Dropped {
		return false
	}
	keepsManual := seen.ManualOnly == skill.ManualOnly || style.Manual != nil
	return keepsManual && seen.Fields.Get("name").Str() == name && read.OneLine(seen.Summary) == read.OneLine(description)
}

func putSkillFile(o *write.Output, style *SkillStyle, prompt *plugin.Prompt, rel, name, description, body string) {
	fields := Portable(prompt, description)
	if prompt.Kind != plugin.Skill {
		fields = fields.Pick("description", "argument-hint", "allowed-tools", read.ManualOnlyKey, "license")
	}
	fields = syntax.Merge(syntax.NewObject().SetString("name", name), fields).SetString("name", name)
	if style.Trim != nil {
		style.Trim(o, prompt, fields)
	}
	Put(o, rel, prompt, fields, body)
}
