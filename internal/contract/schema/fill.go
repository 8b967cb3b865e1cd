package schema

import (
	"cmp"
	"maps"
	"slices"

	"github.com/plugfest/plugfest/internal/syntax"
)

// fill works out the shape that a set of nodes describes.
func (z *normalizer) fill(p pending) {
	s := p.shape
	s.Types = AllTypes
	var unions []*node
	var enums [][]*syntax.Value
	for _, n := range p.nodes {
		s.Types &= n.types
		s.Limits = append(s.Limits, n.limits...)
		enums = append(enums, n.enums...)
		if n.variants != nil {
			unions = append(unions, n)
		}
	}
	switch {
	case len(p.nodes) == 0:
		s.stage = empty
	case len(unions) == 1:
		z.distribute(p, unions[0])
	case enums == nil && s.Types != AllTypes && len(s.Types.Each()) > 1:
		z.splitByType(p)
	default:
		if enums != nil {
			s.setEnum(enums)
		}
		s.Limits = simplify(s.Limits, s.Types)
		z.fillConditions(p)
		if s.Types&Object != 0 {
			z.fillObject(p)
		}
		if s.Types&Array != 0 {
			s.Items = z.each(p.nodes, func(n *node) *node { return n.items })
		}
	}
}

// distribute multiplies the other nodes into each variant of a union. Two
// unions at once stay conditions instead, as their product could be huge.
func (z *normalizer) distribute(p pending, union *node) {
	*p.shape = Shape{Exclusive: union.exclusive, discriminator: union.discriminator, Variants: []Variant{}}
	rest := slices.DeleteFunc(slices.Clone(p.nodes), func(n *node) bool { return n == union })
	for _, variant := range union.variants {
		p.shape.Variants = append(p.shape.Variants, Variant{Schema: z.schema(variant.place, rest, variant)})
	}
}

// splitByType turns a list of types into the union that it means.
func (z *normalizer) splitByType(p pending) {
	types := p.shape.Types
	*p.shape = Shape{}
	for _, one := range types.Each() {
		if z.onlyOne[one] == nil {
			z.onlyOne[one] = z.newNode(p.place, nil)
			z.onlyOne[one].types = one
		}
		p.shape.Variants = append(p.shape.Variants, Variant{Schema: z.schema(p.place, p.nodes, z.onlyOne[one])})
	}
}

// setEnum keeps the values that every list has and that the types and limits allow. The limits then have no more to say.
func (s *Shape) setEnum(lists [][]*syntax.Value) {
	votes := map[string]int{}
	for _, list := range lists {
		for _, v := range distinct(list) {
			votes[Canonical(v)]++
		}
	}
	s.Enum = slices.DeleteFunc(distinct(lists[0]), func(v *syntax.Value) bool {
		broken := func(l Limit) bool { return !l.Holds(v) }
		return votes[Canonical(v)] < len(lists) || !s.Types.Admits(v) || slices.ContainsFunc(s.Limits, broken)
	})
	s.Limits = slices.DeleteFunc(s.Limits, func(l Limit) bool { return l.Unsupported == nil })
	s.Types = 0
	for _, v := range s.Enum {
		s.Types |= TypeOf(v)
	}
	if s.Types == 0 || s.Types == Boolean && len(s.Enum) == 2 {
		s.Enum = nil
	}
}

// each returns the schema for which each node's picked child holds, or nil if none has one.
func (z *normalizer) each(nodes []*node, pick func(*node) *node) *Schema {
	var children []*node
	for _, n := range nodes {
		if child := pick(n); child != nil {
			children = append(children, child)
		}
	}
	if children == nil {
		return nil
	}
	return z.schema(children[0].place, nil, children...)
}

func (z *normalizer) fillObject(p pending) {
	s := p.shape
	required := map[string]bool{}
	for _, n := range p.nodes {
		s.Record = s.Record || n.fields != nil
		for name := range n.fields {
			required[name] = false
		}
	}
	for _, n := range p.nodes {
		for _, name := range n.required {
			required[name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(required)) {
		s.Fields = append(s.Fields, Field{Name: name, Required: required[name], Schema: z.field(p, name)})
	}
	rest := func(n *node) *node { return cmp.Or(n.extra, n.unevaluated) }
	s.Closed = slices.ContainsFunc(p.nodes, func(n *node) bool { return rest(n) != nil && rest(n).types == 0 })
	if !s.Closed {
		s.Extra = z.each(p.nodes, rest)
	}
	s.Leftovers = z.leftovers(p.nodes)
}

// field returns what all the nodes say of one field. A node that does not name it may still speak of it.
func (z *normalizer) field(p pending, name string) *Schema {
	var named, implied []*node
	for _, n := range p.nodes {
		covered := n.fields[name] != nil
		if covered {
			named = append(named, n.fields[name])
		}
		for _, c := range n.conditions {
			if c.Pattern != nil && c.Pattern.Match(name) {
				implied = append(implied, c.nodes[0])
				covered = true
			}
		}
		if !covered && n.extra != nil {
			implied = append(implied, n.extra)
		}
	}
	place := p.place
	if named != nil {
		place = named[0].place
	}
	return z.schema(place, nil, append(named, implied...)...)
}

// tuple merges the prefixItems of the nodes. Past the end of its own, a node's items speaks for it.
func (z *normalizer) tuple(nodes []*node) []*Schema {
	length := 0
	for _, n := range nodes {
		length = max(length, len(n.condition("prefixItems")))
	}
	positions := make([]*Schema, length)
	for i := range positions {
		positions[i] = z.each(nodes, func(n *node) *node {
			if prefix := n.condition("prefixItems"); i < len(prefix) {
				return prefix[i]
			}
			return n.items
		})
	}
	return positions
}

func (z *normalizer) fillConditions(p pending) {
	hasTuple := false
	for _, n := range p.nodes {
		conditions := n.conditions
		if n.variants != nil {
			keyword := "anyOf"
			if n.exclusive {
				keyword = "oneOf"
			}
			conditions = []nodeCondition{{Condition{Keyword: keyword, Place: n.place}, n.variants}}
		}
		for _, c := range conditions {
			switch {
			case c.Keyword == "propertyNames" && c.nodes[0].takesEveryString():
				continue // every name is a string
			case c.Keyword == "prefixItems" && hasTuple:
				continue
			case c.Keyword == "prefixItems":
				c.Schemas = z.tuple(p.nodes)
				hasTuple = true
			case c.Keyword == "unevaluatedItems":
				c.Schemas = []*Schema{z.alone(c.nodes[0])}
				c.Covered = z.coverageBeside(n)
			default:
				for _, inner := range c.nodes {
					c.Schemas = append(c.Schemas, z.alone(inner))
				}
			}
			p.shape.Conditions = append(p.shape.Conditions, c.Condition)
		}
	}
}
