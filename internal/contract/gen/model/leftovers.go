package model

import (
	"slices"

	"github.com/plugfest/plugfest/internal/contract/schema"
)

// maxLeftoverCases bounds the cases that the branches beside one unevaluatedItems multiply out to.
const maxLeftoverCases = 256

// evaluated says which items of an array the other keywords have spoken for, in one case.
type evaluated struct {
	all      bool
	leading  int
	contains []*schema.Schema
	branches []schema.Branch // those that are still to be decided
}

func (e evaluated) with(more []*schema.Coverage) evaluated {
	for _, c := range more {
		e.all = e.all || c.AllItems
		e.leading = max(e.leading, c.Leading)
		e.contains = slices.Concat(e.contains, c.Contains)
		e.branches = slices.Concat(e.branches, c.Branches)
	}
	return e
}

// leftoverItems returns the rule for unevaluatedItems. Which items are left depends on
// which branches a value takes, so the rule spells out each case.
func (l *lowerer) leftoverItems(c schema.Condition, m mode) rule {
	cases := 0
	var decide func(e evaluated) rule
	decide = func(e evaluated) rule {
		if e.all || cases > maxLeftoverCases {
			return rule{}
		}
		if len(e.branches) == 0 {
			cases++
			allowed := append(l.schemaRules(e.contains, exact), l.schemaRule(c.Schemas[0], m).String())
			return rule{"prefixItems": list(slices.Repeat([]string{"{}"}, e.leading)), "items": rule{"anyOf": list(allowed)}.String()}
		}
		branch := e.branches[0]
		e.branches = e.branches[1:]
		if branch.If == nil {
			return decide(e.with(branch.Then))
		}
		cases++
		return rule{
			"if":   l.schemaRule(branch.If, exact).String(),
			"then": decide(e.with(branch.Then)).String(),
			"else": decide(e.with(branch.Else)).String(),
		}
	}
	r := decide(evaluated{}.with([]*schema.Coverage{c.Covered}))
	if cases > maxLeftoverCases {
		l.errs.Add(c.Place, "the branches beside this keyword multiply out to more than %d cases"+orRaw, maxLeftoverCases)
	}
	return r
}
