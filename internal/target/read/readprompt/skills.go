package readprompt

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/tree"
)

// maxSkillDepth is how many folders below skills/ are searched, unless the client goes to any depth.
const maxSkillDepth = 6

// Top says what a SKILL.md directly in a skills folder does.
type Top int

// What it can do.
const (
	TopHidesOthers Top = iota
	TopLoadsToo
	TopIgnored
)

// A SkillDialect is how a client finds and reads skills.
type SkillDialect struct {
	Nested     bool // it looks in folders that group skills
	Inner      bool // it looks for skills inside skills
	DotFolders bool // it loads a skill whose folder starts with a dot
	AnyDepth   bool // it looks deeper than maxSkillDepth
	Modules    bool // it looks in node_modules
	// SingleFiles says that a Markdown file with a description is a skill too, if it lies directly in a place, or is one.
	SingleFiles bool
	Top         Top
	// Variables are the plugin variables that are replaced in a skill's text; nil if that is not known.
	Variables []string
	// Read reads one SKILL.md, whose parent is the skill's folder.
	Read func(p *read.Pass, plug *plugin.Plugin, file *tree.Node) *plugin.Prompt
}

type skillSearch struct {
	*read.Pass
	SkillDialect
	plug   *plugin.Plugin
	loaded map[*tree.Node]bool // nil for a single place, which leads to no file twice
	strays []stray
	inner  []*tree.Node // skills inside skills
}

// A stray is a skill that the client will not find, unless another place covers it.
type stray struct {
	file   *tree.Node
	report func() *diag.Finding
}

// Skills adds the skills in places to a plugin, and the ones that the client
// misses there as dropped. A place is a folder of skills, or one skill.
func Skills(p *read.Pass, plug *plugin.Plugin, dialect SkillDialect, places []*tree.Node) {
	expected := 0
	for _, place := range places {
		expected += len(place.Children())
	}
	plug.Prompts = slices.Grow(plug.Prompts, expected)
	s := &skillSearch{Pass: p, SkillDialect: dialect, plug: plug}
	if len(places) > 1 {
		s.loaded = make(map[*tree.Node]bool, expected)
	}
	for _, place := range places {
		s.searchPlace(place)
	}
	for _, missed := range s.strays {
		if s.claim(missed.file) {
			// Its other faults wait until the client can find it.
			prompt := s.Read(&read.Pass{Target: p.Target}, plug, missed.file)
			prompt.Status = plugin.Loaded
			read.Drop(&prompt.Component, missed.report())
			plug.Prompts = append(plug.Prompts, prompt)
		}
	}
	for _, file := range s.inner {
		if !s.loaded[file] {
			f := p.Report(rule.SkillMisplaced, file.At(), "the skill lies inside another skill").As(diag.Warning).
				So("it is only a file of the outer one").Help("move it to skills/%s/", file.Parent.Name)
			p.MarkUnread(locate.Sketch(plugin.Skill, file), f)
		}
	}
}

// claim reports whether a file is met for the first time.
func (s *skillSearch) claim(file *tree.Node) bool {
	isNew := !s.loaded[file]
	if s.loaded != nil {
		s.loaded[file] = true
	}
	return isNew
}

func (s *skillSearch) load(file *tree.Node) {
	if s.claim(file) {
		skill := s.Read(s.Pass, s.plug, file)
		s.plug.Prompts = append(s.plug.Prompts, skill)
		if s.Variables != nil && skill.Status != plugin.Dropped {
			s.checkVariables(skill)
		}
	}
}

// checkVariables reports the first path to a bundled file that starts with a variable which the client leaves as written.
func (s *skillSearch) checkVariables(skill *plugin.Prompt) {
	if document, err := skill.File.Blob.Document(); err == nil && document.File == skill.Body.File && !document.MayHaveVariable() {
		return
	}
	body := skill.Body.Text()
	for v := range plugin.Variables(body) {
		from := s.plug.Dir
		if v.Meaning == plugin.SkillDir {
			from = skill.File.Parent
		} else if v.Meaning != plugin.Root || s.plug.Loose {
			continue
		}
		rel := strings.Trim(body[v.End:read.PathEnd(body, v.End)], "/.")
		if v.HasDefault || slices.Contains(s.Variables, v.Name) || !from.Find(rel).IsFile() {
			continue
		}
		at := skill.Body.File.Span(skill.Body.Start+v.Start, skill.Body.Start+v.End)
		s.Report(rule.UnexpandedVariable, at, "${%s} is not expanded in a skill's text", v.Name).As(diag.Warning).
			So("the model has to guess where the file is").
			Help("give the path from the skill's folder, or let plugfest build rewrite it")
		return
	}
}

// miss notes a skill that the client does not find from this place.
func (s *skillSearch) miss(file *tree.Node, cause, help string) {
	s.strays = append(s.strays, stray{file, func() *diag.Finding {
		return s.Report(rule.SkillMisplaced, file.At(), "%s", cause).Help("%s", help)
	}})
}

func (s *skillSearch) searchPlace(place *tree.Node) {
	top := place.Child(read.SkillFile)
	switch {
	case place.IsFile() && place.Name == "skills":
		s.Report(rule.SkillMisplaced, place.At(), "skills is a file, not a folder").So("there are no skills").
			Help("if git checked a symbolic link out as text, ship real files instead")
	case s.SingleFiles && place.IsFile() && (place.Name == read.SkillFile || isDescribed(place)):
		s.load(place)
	case top == nil:
	case place.Name != "skills":
		s.load(top)
		return
	case s.Top == TopIgnored:
		s.miss(top, "SKILL.md lies directly in skills/", "move it to skills/NAME/SKILL.md")
	default:
		s.load(top)
	}
	for _, child := range locate.Folder(s.Pass, place) {
		switch hidden := child.Child(read.SkillFile); {
		case hidden != nil && top != nil && s.Top == TopHidesOthers:
			s.miss(hidden, "skills/SKILL.md hides the skill folders beside it", "move skills/SKILL.md into a folder of its own")
		case s.SingleFiles && child.IsFile() && top == nil && child.Name[0] != '.' && isDescribed(child):
			s.load(child)
		case child.IsFile() && child != top && looksLikeSkill(child):
			s.miss(child, "a skill must be a folder with a SKILL.md, not a single file",
				"move it to "+strings.TrimSuffix(child.Name, ".md")+"/SKILL.md")
		default:
			s.searchFolder(child, 1)
		}
	}
}

func looksLikeSkill(file *tree.Node) bool {
	return !strings.EqualFold(file.Name, "README.md") && isDescribed(file)
}

func isDescribed(file *tree.Node) bool {
	if !strings.HasSuffix(file.Name, ".md") {
		return false
	}
	document, err := file.Blob.Document()
	return err == nil && document.Exact().Fields.Has("description")
}

func (s *skillSearch) searchFolder(dir *tree.Node, depth int) {
	if depth > maxSkillDepth && !s.AnyDepth || dir.IsFile() || dir.Name == "node_modules" && !s.Modules {
		return
	}
	children := locate.Folder(s.Pass, dir)
	file := dir.Child(read.SkillFile)
	switch {
	case file == nil:
		if other := dir.FindFold(read.SkillFile); other != nil {
			s.strays = append(s.strays, stray{
				other, func() *diag.Finding { return locate.WrongCase(s.Pass, other, other.Name, read.SkillFile) },
			})
			return
		}
		if i := slices.IndexFunc(children, isMisnamedSkill); i >= 0 && depth == 1 {
			s.miss(children[i], "a skill's file must be named "+read.SkillFile, "rename it")
		}
	case dir.Name[0] == '.' && !s.DotFolders:
		s.miss(file, "the skill's folder starts with a dot", "rename the folder")
	case depth > 1 && !s.Nested:
		s.miss(file, "the skill is nested in a category folder, but only one level below skills/ is read",
			"move it to skills/"+dir.Name+"/, or list its folder under skills in a manifest that allows that")
	default:
		s.load(file)
		if !s.Inner {
			s.seekInner(dir)
		}
	}
	if (file == nil || s.Inner) && dir.Name[0] != '.' {
		for _, child := range children {
			if file == nil || child.IsDir() {
				s.searchFolder(child, depth+1)
			}
		}
	}
}

func isMisnamedSkill(file *tree.Node) bool {
	stem, _, _ := strings.Cut(strings.ToLower(file.Name), ".")
	likelyNames := []string{"skill", "skills", "index", "readme", strings.ToLower(file.Parent.Name)}
	if !file.IsFile() || !slices.Contains(likelyNames, stem) {
		return false
	}
	document, err := file.Blob.Document()
	return err == nil && document.Exact().Fields.Has("name") && document.Exact().Fields.Has("description")
}

// seekInner notes the skills just inside a skill. Those in its usual folders are samples, and cost no listing.
func (s *skillSearch) seekInner(dir *tree.Node) {
	for _, child := range dir.Children() {
		switch strings.TrimSuffix(child.Name, "s") {
		case "reference", "script", "asset", "template", "example", "eval", "agent", "test":
		case "skill":
			s.seekInner(child)
		default:
			s.inner = append(s.inner, locate.Present(child.Child(read.SkillFile))...)
		}
	}
}

// RootSkill adds a SKILL.md at the plugin's root, if there is one. It loads
// only if the client reads such a file and the plugin has no other skills.
func RootSkill(p *read.Pass, plug *plugin.Plugin, dialect SkillDialect, readsIt bool) {
	file := plug.Dir.Child(read.SkillFile)
	if file == nil || hasPrompt(plug, file) {
		return
	}
	prompt := dialect.Read(p, plug, file)
	if !readsIt || plug.Dir.Child("skills") != nil {
		f := p.Report(rule.SkillMisplaced, prompt.At, "SKILL.md lies at the plugin's root").Help("move it to skills/NAME/SKILL.md")
		read.Drop(&prompt.Component, f)
	}
	plug.Prompts = append(plug.Prompts, prompt)
}

func hasPrompt(plug *plugin.Plugin, file *tree.Node) bool {
	return slices.ContainsFunc(plug.Prompts, func(prompt *plugin.Prompt) bool { return prompt.File == file })
}

// MisplacedSkills adds, as dropped, the skills in a folder that the client never looks in.
func MisplacedSkills(p *read.Pass, plug *plugin.Plugin, dialect SkillDialect, rel string) {
	for _, dir := range plug.Dir.Find(rel).Children() {
		file := dir.Child(read.SkillFile)
		if file != nil && !hasPrompt(plug, file) {
			prompt := dialect.Read(&read.Pass{Target: p.Target}, plug, file)
			f := p.Report(rule.SkillMisplaced, prompt.At, "%s/ is not searched for skills", rel).
				Help("move the skill to skills/%s/", dir.Name)
			read.Drop(&prompt.Component, f)
			plug.Prompts = append(plug.Prompts, prompt)
		}
	}
}
