package schema

import (
	"slices"

	"github.com/plugfest/plugfest/internal/contract/pattern"
)

// Coverage says which fields and items a schema evaluates, and so which are left
// for unevaluatedProperties and unevaluatedItems. Merging schemas loses that, so it is kept apart.
type Coverage struct {
	Branches []Branch // the schemas that apply to the same value

	AllItems bool
	Leading  int       // so many items at the start
	Contains []*Schema // and every item that fits one of these

	allFields bool
	fields    map[string]*node
	patterns  []*pattern.Pattern
}

// Branch is coverage that may depend on the value.
type Branch struct {
	If         *Schema // nil for always
	Then, Else []*Coverage
}

// Names reports whether the schema itself, without its branches, evaluates a field.
func (c *Coverage) Names(field string) bool {
	matches := func(p *pattern.Pattern) bool { return p.Match(field) }
	return c.allFields || c.fields[field] != nil || slices.ContainsFunc(c.patterns, matches)
}

// leftovers returns, for each node that speaks of other fields, which fields those are.
// It returns nil where that is plain: the fields that the merged object neither names nor matches.
func (z *normalizer) leftovers(nodes []*node) []Condition {
	hidesPatterns := func(n *node) bool {
		return n.extra != nil && slices.ContainsFunc(nodes, func(other *node) bool { return other != n && other.patterns() != nil })
	}
	if !slices.ContainsFunc(nodes, func(n *node) bool { return n.unevaluated != nil || hidesPatterns(n) }) {
		return nil
	}
	var leftovers []Condition
	for _, n := range nodes {
		switch {
		case n.extra != nil:
			leftovers = append(leftovers, z.leftover("additionalProperties", n.extra, &Coverage{fields: n.fields, patterns: n.patterns()}))
		case n.unevaluated != nil:
			leftovers = append(leftovers, z.leftover("unevaluatedProperties", n.unevaluated, z.coverageBeside(n)))
		}
	}
	return leftovers
}

func (z *normalizer) leftover(keyword string, rest *node, covered *Coverage) Condition {
	return Condition{Keyword: keyword, Schemas: []*Schema{z.alone(rest)}, Covered: covered, Place: rest.place}
}

func (n *node) patterns() []*pattern.Pattern {
	var patterns []*pattern.Pattern
	for _, c := range n.conditions {
		if c.Pattern != nil {
			patterns = append(patterns, c.Pattern)
		}
	}
	return patterns
}

// coverage returns all that a node evaluates, as a schema around it sees that.
func (z *normalizer) coverage(n *node) *Coverage {
	if z.coverages[n] == nil {
		c := z.coverageBeside(n)
		c.allFields = c.allFields || n.unevaluated != nil
		c.AllItems = c.AllItems || n.condition("unevaluatedItems") != nil
		z.coverages[n] = c
	}
	return z.coverages[n]
}

// coverageBeside returns what a node evaluates without its own unevaluatedProperties and unevaluatedItems.
func (z *normalizer) coverageBeside(n *node) *Coverage {
	c := &Coverage{allFields: n.extra != nil, fields: n.fields, patterns: n.patterns(), AllItems: n.items != nil}
	c.Branches = []Branch{{Then: z.coverageOf(n.parts...)}}
	for _, variant := range n.variants {
		c.Branches = append(c.Branches, Branch{If: z.alone(variant), Then: z.coverageOf(variant)})
	}
	for _, condition := range n.conditions {
		inner := condition.nodes
		switch condition.Keyword {
		case "prefixItems":
			c.Leading = max(c.Leading, len(inner))
		case "contains":
			c.Contains = append(c.Contains, z.alone(inner[0]))
		case "if":
			test, then, otherwise := inner[0], inner[1], inner[2]
			c.Branches = append(c.Branches, Branch{If: z.alone(test), Then: z.coverageOf(test, then), Else: z.coverageOf(otherwise)})
		case "dependentSchemas":
			present := z.newNode(condition.Place, nil)
			present.types, present.required = Object, []string{condition.Key}
			c.Branches = append(c.Branches, Branch{If: z.alone(present), Then: z.coverageOf(inner[0])})
		}
	}
	return c
}

func (z *normalizer) coverageOf(nodes ...*node) []*Coverage {
	all := make([]*Coverage, len(nodes))
	for i, n := range nodes {
		all[i] = z.coverage(n)
	}
	return all
}
