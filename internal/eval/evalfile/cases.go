package evalfile

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// minLinks keeps a first move from passing as a hand-off.
const minLinks = 2

func (f *File) readCase(item *syntax.Value) {
	if !f.isObject(item) {
		return
	}
	before := len(f.Findings)
	c := Case{Prompt: f.prompt(item, "prompt"), At: item.At()}
	switch expect, chain := item.Get("expect"), item.Get("chain"); {
	case expect != nil && chain != nil:
		f.report(RuleCase, item.KeyAt("chain"), "the case has both expect and chain").
			Help("keep expect for a first move, or chain for a hand-off")
	case chain != nil:
		c.Kind, c.Links = Chain, chain.Items
		f.checkChain(chain)
	case expect == nil:
		f.lacks(item, "the case has neither expect nor chain", "expect", "chain")
	case expect.Is(syntax.Null):
		c.Kind = Negative
	case !expect.Is(syntax.String):
		f.report(RuleCase, opening(expect), "expect must be a skill's name or null, not %s", expect.Type())
	case !f.Skill.Is(expect.Text):
		f.report(RuleExpect, expect.At(), "the case expects %s, but this file measures %s", quoted(expect.Text), quoted(f.Skill.Name())).
			Help("write this skill's name, or null if no skill should load; another skill's cases go in its own file")
	default:
		c.Kind = Positive
	}
	if len(f.Findings) == before {
		f.Cases = append(f.Cases, c)
	}
}

func (f *File) readTrigger(item *syntax.Value) {
	if !f.isObject(item) {
		return
	}
	before := len(f.Findings)
	c := Case{Kind: Negative, Prompt: f.prompt(item, "query"), At: item.At()}
	switch should := item.Get("should_trigger"); {
	case should == nil:
		f.lacks(item, "the case has no should_trigger", "should_trigger")
	case !should.Is(syntax.Bool):
		f.report(RuleCase, opening(should), "should_trigger must be true or false, not %s", should.Type())
	case should.True():
		c.Kind = Positive
	}
	if len(f.Findings) == before {
		f.Cases = append(f.Cases, c)
	}
}

func (f *File) isObject(item *syntax.Value) bool {
	if !item.Is(syntax.Object) {
		f.report(RuleCase, opening(item), "a case must be an object, not %s", item.Type())
	}
	return item.Is(syntax.Object)
}

func (f *File) prompt(item *syntax.Value, key string) string {
	switch prompt := item.Get(key); {
	case prompt == nil:
		f.lacks(item, "the case has no "+key, key)
	case !prompt.Is(syntax.String):
		f.report(RuleCase, opening(prompt), "%s must be a string, not %s", key, prompt.Type())
	case blank(prompt):
		f.report(RuleCase, prompt.At(), "%s is blank", key)
	}
	return item.Get(key).Str()
}

// lacks reports a missing key, at its misspelling if the case has one.
func (f *File) lacks(item *syntax.Value, message string, wanted ...string) {
	finding := f.report(RuleCase, opening(item), "%s", message)
	for _, member := range item.Fields() {
		if near := diag.Nearest(member.Key, wanted); near != "" {
			finding.Help("did you mean %s?", near).Span = member.KeySpan
		}
	}
}

func blank(v *syntax.Value) bool {
	return strings.TrimSpace(strings.ReplaceAll(v.Str(), diag.BOM, "")) == ""
}

func (f *File) checkChain(chain *syntax.Value) {
	if !chain.Is(syntax.Array) || len(chain.Items) < minLinks {
		f.report(RuleChain, opening(chain), "chain must be a list of at least %d skills", minLinks).Help("for one skill, use expect")
		return
	}
	if i := slices.IndexFunc(chain.Items, blank); i >= 0 {
		f.report(RuleChain, opening(chain.Items[i]), "each link of a chain must be a skill's name")
		return
	}
	seen := map[string]bool{}
	for _, link := range chain.Items {
		name := strings.TrimPrefix(link.Text, f.Skill.Plugin+":")
		if f.Skill.Is(name) {
			name = f.Skill.Name()
		}
		if seen[name] {
			f.report(RuleChain, link.At(), "the chain repeats %s", quoted(link.Text)).
				Help("a second load of a skill cannot be told from the first")
		}
		seen[name] = true
	}
	if last := chain.Items[len(chain.Items)-1]; !f.Skill.Is(last.Text) {
		f.report(RuleChain, last.At(), "the chain ends in %s, but this file measures whether %s is reached",
			quoted(last.Text), quoted(f.Skill.Name())).Help("a chain belongs in the file of its last skill")
	}
}

// CheckLinks reports each link of a chain that names no model-invoked skill.
// It calls all, which lists the repository's skills, only if there is a chain.
// If the plugin is seen alone, without its marketplace, a link into another plugin is taken on trust.
func (f *File) CheckLinks(all func() []*Skill, alone bool) {
	for _, c := range f.Cases {
		for _, link := range c.Links {
			switch skill := f.Skill.Resolve(link.Text, all()); {
			case skill == nil && alone && f.Skill.isInOtherPlugin(link.Text):
			case skill == nil:
				finding := f.report(RuleChain, link.At(), "the chain names %s, but there is no such skill", quoted(link.Text))
				var names []string
				for _, other := range all() {
					names = append(names, other.Name())
				}
				if near := diag.Nearest(link.Text, names); near != "" {
					finding.Help("did you mean %s?", near)
				} else if f.Skill.Plugin != "" {
					finding.Help("a skill of another plugin is written plugin:name")
				}
			case skill.ManualOnly:
				f.report(RuleChain, link.At(), "the chain names %s, which is manual-only, so the model can never load it", quoted(link.Text))
			}
		}
	}
}
