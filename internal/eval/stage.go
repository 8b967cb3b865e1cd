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
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

// maxStagedSize keeps data files, which no choice of skill depends on, from being copied for every run.
const maxStagedSize = 1 << 20

// A stage is the skills as build would give them to one client, and nothing else of their plugins.
type stage struct {
	home, work tree.Files
	plugins    []client.Plugin // each Dir is below the home, with slashes
	skills     []stagedSkill
	// unusable says, by label, why the model could never load a skill.
	unusable map[string]string
}

type stagedSkill struct {
	*skill
	as    evalfile.Skill // what the client calls it
	file  string         // below the home, or for a loose skill, the working folder
	loose bool
}

func newStage(suite *Suite, t target.Target, driver client.Evaluator) *stage {
	s := &stage{home: tree.Files{}, work: tree.Files{}, unusable: map[string]string{}}
	for _, b := range suite.bundles {
		offered := slices.DeleteFunc(slices.Clone(b.skills), func(one *skill) bool {
			if one.prompt.Status == plugin.Dropped {
				s.unusable[one.label] = one.prompt.Reason
			}
			return one.ManualOnly || one.prompt.Status == plugin.Dropped
		})
		if len(offered) > 0 {
			s.add(b, offered, t, driver)
		}
	}
	return s
}

func (s *stage) add(b *bundle, offered []*skill, t target.Target, driver client.Evaluator) {
	info := t.Info()
	source, files := &plugin.Plugin{Target: b.Target, Name: b.Name, Dir: b.Dir}, tree.Files{}
	for _, one := range offered {
		source.Prompts = append(source.Prompts, one.prompt)
		collect(files, b.Dir, one.prompt.File)
	}
	o := &write.Output{Pass: *target.NewPass(t), Source: write.NewSource(source, files), Name: info.PluginName(cmp.Or(b.Name, "skills"))}
	o.Start(nil)
	t.Write(o)

	into, from, dir := s.home, "", driver.PluginHome(o.Name)+"/"
	if b.Loose {
		into, from, dir = s.work, "skills/", info.Loose[0]+"/"
	} else if home := (client.Plugin{Name: o.Name, Dir: path.Clean(dir)}); !slices.Contains(s.plugins, home) {
		s.plugins = append(s.plugins, home)
	}
	for rel, blob := range o.Files {
		if rest, ok := strings.CutPrefix(rel, from); ok {
			into[dir+rest] = blob
		}
	}

	built := t.Read(target.NewPass(t), read.Site{Dir: o.Files.Tree(o.Name, o.Name)})
	for _, one := range offered {
		rel := o.Record(&one.prompt.Component, write.Kept).Path
		i := slices.IndexFunc(built.Prompts, func(prompt *plugin.Prompt) bool { return prompt.File != nil && prompt.File.Path == rel })
		switch {
		case i < 0:
			s.unusable[one.label] = "it cannot be built for " + info.Title
		case !built.Prompts[i].Listed:
			s.unusable[one.label] = cmp.Or(built.Prompts[i].Reason, info.Title+" does not tell the model of it")
		default:
			built.Loose = b.Loose
			s.skills = append(s.skills, stagedSkill{one, *evalfile.SkillOf(built, built.Prompts[i]), dir + strings.TrimPrefix(rel, from), b.Loose})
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

// install writes the skills into a trial's box.
func (s *stage) install(trial *client.Trial) error {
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
