package fact

import (
	"slices"
	"strings"
)

// An Assumption is a rule that holds for a target with no fact of that target behind it.
type Assumption struct {
	Target string `json:"target"`
	Rule   string `json:"rule"`
	// AsIn lists the other targets that have a fact for the rule. It may be empty.
	AsIn []string `json:"asIn"`
}

// Assume returns a target's assumption of a rule, given the facts of all targets.
func Assume(target, rule string, facts []*Fact) Assumption {
	asIn := []string{}
	for _, f := range ForRule(facts, rule) {
		if !slices.Contains(asIn, f.Target) {
			asIn = append(asIn, f.Target)
		}
	}
	return Assumption{Target: target, Rule: rule, AsIn: asIn}
}

// Basis says in a few words what the assumption rests on.
func (a Assumption) Basis() string {
	if len(a.AsIn) == 0 {
		return "assumed"
	}
	return "assumed, as in the other clients (" + strings.Join(a.AsIn, ", ") + ")"
}
