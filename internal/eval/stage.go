package eval

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/sandbox"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/eval/evalfile"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/tree"
)

// maxStagedSize keeps data files, which no choice of skill depends on, from being copied for every run.
const maxStagedSize = 1 << 20

// A stage is the skills as build would give them to one client, and nothing else of their plugins.
type stage struct {
	home, work tree.Files
	plugins    []client.Plugin // each Dir is below the home, with slashes
	skills     []stagedSkill
	// delivered holds the labels of the skills that the configuration gives the client.
	delivered map[string]bool
	// unusable says, by label, why the model could never load a skill.
	unusable map[string]string
}

type stagedSkill struct {
	*skill
	as    evalfile.Skill // what the client calls it
	file  string         // below the home, or for a loose skill, the working folder
	loose bool
}

func newStage(suite *Suite, t target.Target, driver client.Evaluator) (*stage, error) {
	s := &stage{home: tree.Files{}, work: tree.Files{}, delivered: map[string]bool{}, unusable: map[string]string{}}
	for _, d := range suite.deliveredTo(t) {
		if len(d.Faults) > 0 {
			fault := d.Faults[0]
			return nil, fmt.Errorf("%s:%d: %s", fault.Span.Path(), fault.Span.Position().Line, fault.Sentence())
		}
		var offered []*skill
		for _, one := range d.skills {
			s.delivered[one.label] = true
			switch {
			case one.prompt.Status == plugin.Dropped:
				s.unusable[one.label] = one.prompt.Reason
			case one.ManualOnly:
				s.unusable[one.label] = "it is manual-only"
			default:
				offered = append(offered, one)
			}
		}
		if len(offered) > 0 {
			s.add(d, offered, driver)
		}
	}
	return s, nil
}

// add translates the offered skills of one plugin, and reads the result back to learn what the client calls each.
func (s *stage) add(d *delivery, offered []*skill, driver client.Evaluator) {
	t, info := d.To, d.To.Info()
	var prompts []*plugin.Prompt
	files := tree.Files{}
	for _, one := range offered {
		prompts = append(prompts, one.prompt)
		collect(files, d.Dir, one.prompt.File)
	}
	excerpt := d.Excerpt(prompts, files)

	into, from, dir := s.home, "", driver.PluginHome(excerpt.Name)+"/"
	if d.Loose {
		into, from, dir = s.work, "skills/", info.Loose[0]+"/"
	} else if home := (client.Plugin{Name: excerpt.Name, Dir: path.Clean(dir)}); !slices.Contains(s.plugins, home) {
		s.plugins = append(s.plugins, home)
	}
	for rel, blob := range excerpt.Files {
		if rest, ok := strings.CutPrefix(rel, from); ok {
			into[dir+rest] = blob
		}
	}

	built := t.Read(target.NewPass(t), read.Site{Dir: excerpt.Files.Tree(excerpt.Name, excerpt.Name)})
	for _, one := range offered {
		rel := excerpt.Paths[&one.prompt.Component]
		i := slices.IndexFunc(built.Prompts, func(prompt *plugin.Prompt) bool { return prompt.File != nil && prompt.File.Path == rel })
		switch {
		case i < 0:
			s.unusable[one.label] = "it cannot be built for " + info.Title
		case !built.Prompts[i].Listed:
			s.unusable[one.label] = cmp.Or(built.Prompts[i].Reason, info.Title+" does not tell the model of it")
		default:
			built.Loose = d.Loose
			s.skills = append(s.skills, stagedSkill{
				skill: one, as: *evalfile.SkillOf(built, built.Prompts[i]), file: dir + strings.TrimPrefix(rel, from), loose: d.Loose,
			})
		}
	}
}

// collect adds a skill's files. It leaves out the cases, which hold the
// answers, hidden files, which may hold secrets or a manifest, and other skills.
func collect(files tree.Files, root, skillFile *tree.Node) {
	dir := skillFile.Parent
	files[root.Rel(skillFile)] = skillFile.Blob
	dir.Walk(func(n *tree.Node) bool {
		switch {
		case n.Name[0] == '.', n.Name == "node_modules", n.Parent == dir && n.Name == evalfile.Folder, n.Link != nil && n.Link.Outside:
		case n.IsDir():
			return n.FindFold(read.SkillFile) == nil
		case n.IsFile():
			if size, _, err := n.Blob.Stat(); err == nil && size <= maxStagedSize {
				files[root.Rel(n)] = n.Blob
			}
		}
		return false
	})
}

// withheld returns the label of a skill that a case needs and the configuration does not give the client, or "".
func (s *stage) withheld(c *testCase) string {
	for _, label := range append([]string{c.skill.label}, c.chain...) {
		if !s.delivered[label] {
			return label
		}
	}
	return ""
}

// check returns why a case could only fail, or nil.
func (s *stage) check(c *testCase) error {
	for _, label := range append([]string{c.skill.label}, c.chain...) {
		if reason, ok := s.unusable[label]; ok {
			return fmt.Errorf("the model would never be offered %s: %s", label, reason)
		}
	}
	return nil
}

// digest changes with anything that the model could be shown.
func (s *stage) digest(further ...string) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", further)
	for _, files := range []tree.Files{s.home, s.work} {
		for _, rel := range files.Paths() {
			fmt.Fprintf(hash, "%q %d %s", rel, len(files[rel].Text()), files[rel].Text())
		}
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// install writes the skills into a trial's box. The chain is that of its case, if that is a hand-off.
func (s *stage) install(trial *client.Trial, chain []string) error {
	for root, files := range map[string]tree.Files{trial.Box.Home: s.home, trial.Box.Work: s.work} {
		for rel, blob := range files {
			name := filepath.Join(root, filepath.FromSlash(rel))
			if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
				return err
			}
			if err := os.WriteFile(name, blob.Bytes(), 0o600); err != nil {
				return err
			}
		}
	}
	for _, p := range s.plugins {
		trial.Plugins = append(trial.Plugins, client.Plugin{Name: p.Name, Dir: filepath.Join(trial.Box.Home, filepath.FromSlash(p.Dir))})
	}
	for _, one := range s.skills {
		trial.Skills = append(trial.Skills, one.fileIn(trial.Box))
		if link := slices.Index(chain, one.label); link >= 0 && link < len(chain)-1 {
			trial.Leads = append(trial.Leads, one.fileIn(trial.Box))
		}
	}
	return nil
}

func (one stagedSkill) fileIn(box *sandbox.Box) string {
	if one.loose {
		return filepath.Join(box.Work, filepath.FromSlash(one.file))
	}
	return filepath.Join(box.Home, filepath.FromSlash(one.file))
}

// identify names the skill of a load: by its folder if the client told that, and otherwise by any of its spellings.
func (s *stage) identify(from client.Load, box *sandbox.Box) load {
	spelling := strings.TrimPrefix(strings.TrimSpace(from.Name), "/")
	for _, is := range []func(stagedSkill) bool{
		func(one stagedSkill) bool { return filepath.Dir(one.fileIn(box)) == from.Dir },
		func(one stagedSkill) bool { return one.loose && one.as.Is(spelling) }, // a bare name is its full name
		func(one stagedSkill) bool { return one.as.Is(spelling) },
		func(one stagedSkill) bool { return one.as.Is(strings.ToLower(spelling)) },
	} {
		if i := slices.IndexFunc(s.skills, is); i >= 0 {
			return load{Skill: s.skills[i].label, Turn: from.Turn}
		}
	}
	return load{Skill: diag.Clip(spelling, 100), Turn: from.Turn, Outside: true}
}
