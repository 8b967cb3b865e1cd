package model

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/schema"
)

// profileDepth is how far into a shape a profile looks. The bound is what ends a recursive one.
const profileDepth = 6

// profiler sums up shapes, in ways that owe nothing to the order of the schema.
type profiler struct {
	texts   map[profileKey]string
	weights map[profileKey]int
}

type profileKey struct {
	shape    *schema.Shape
	depth    int
	optional bool // optional fields count too
}

func newProfiler() *profiler {
	return &profiler{texts: map[profileKey]string{}, weights: map[profileKey]int{}}
}

// required returns a text that is the same for shapes that require the same things.
func (p *profiler) required(s *schema.Shape) string {
	return p.text(profileKey{s, profileDepth, false})
}

// whole returns a text that is the same for shapes that say the same things.
func (p *profiler) whole(s *schema.Shape) string { return p.text(profileKey{s, profileDepth, true}) }

func (p *profiler) text(key profileKey) string {
	if known, found := p.texts[key]; found || key.depth == 0 {
		return known
	}
	inner := func(s *schema.Schema) string {
		if s == nil || s.Unconstrained() {
			return ""
		}
		text := p.text(profileKey{s.Shape, key.depth - 1, key.optional})
		if key.optional && s.Nullable {
			text += " or null"
		}
		return text
	}

	s := key.shape
	facts := []string{s.Implied().String(), "items " + inner(s.Items), "entries " + inner(s.Extra)}
	for _, v := range s.Enum {
		facts = append(facts, "value "+schema.Canonical(v))
	}
	for _, limit := range s.Limits {
		if key.optional || limit.Keyword != "format" || limit.Pattern != nil {
			facts = append(facts, limit.Keyword+" "+limit.Text)
		}
	}
	for _, c := range s.Conditions {
		texts := make([]string, len(c.Schemas))
		for i, part := range c.Schemas {
			texts[i] = p.text(profileKey{part.Shape, key.depth - 1, true})
		}
		if c.Keyword == "anyOf" || c.Keyword == "oneOf" {
			slices.Sort(texts)
		}
		facts = append(facts, fmt.Sprint(c.Keyword, c.Key, texts))
	}
	for _, f := range s.Fields {
		if f.Required || key.optional {
			facts = append(facts, fmt.Sprintf("field %q %t %s", f.Name, f.Required, inner(f.Schema)))
		}
	}
	for _, v := range s.Variants {
		facts = append(facts, "variant "+inner(v.Schema))
	}
	if key.optional {
		facts = append(facts, fmt.Sprint(s.Closed, s.Open(), s.Exclusive))
	}
	slices.Sort(facts)
	p.texts[key] = fmt.Sprintf("%.12x", sha256.Sum256([]byte(strings.Join(facts, "\n"))))
	return p.texts[key]
}

// demands returns a number that is higher for a shape that accepts less.
func (p *profiler) demands(s *schema.Shape) int {
	return ownDemands(s) + p.innerDemands(s, profileDepth)
}

// ownDemands weighs what a shape says of the value itself.
func ownDemands(s *schema.Shape) int {
	weight := len(s.Conditions)
	for _, limit := range s.Limits {
		if limit.Keyword != "format" || limit.Pattern != nil {
			weight++
		}
	}
	if s.Implied() != schema.AllTypes {
		weight++
	}
	if s.Types == schema.Integer {
		weight++
	}
	const listed = 10 // a list of values says more than all the limits that a value can have
	switch {
	case len(s.Enum) == 1:
		weight += listed + 1
	case s.Enum != nil:
		weight += listed
	}
	return weight
}

// innerDemands weighs what a shape requires of the values inside it. An optional field counts
// only for what is required inside it, or merely having more fields would win.
func (p *profiler) innerDemands(s *schema.Shape, depth int) int {
	key := profileKey{shape: s, depth: depth}
	if known, found := p.weights[key]; found || depth == 0 {
		return known
	}
	weight := 0
	for _, f := range s.Fields {
		switch {
		case f.Required:
			weight += 1 + ownDemands(f.Shape) + p.innerDemands(f.Shape, depth-1)
		case f.Implied() == schema.Object:
			weight += p.innerDemands(f.Shape, depth-1)
		}
	}
	for _, held := range []*schema.Schema{s.Items, s.Extra} {
		if held != nil {
			weight += ownDemands(held.Shape) + p.innerDemands(held.Shape, depth-1)
		}
	}
	p.weights[key] = weight
	return weight
}
