package diff

import (
	"fmt"
	"path"
	"slices"

	"github.com/plugfest/plugfest/internal/contract/schema"
)

// direction says which ways a value travels, as the side that answers sees it.
// It is zero where no root leads, and a change there is judged both ways.
type direction uint8

const (
	inRequest direction = 1 << iota
	inResponse
	// reached is set wherever a root leads. Alone it marks the known values of an open enum, which limit nothing.
	reached

	bothWays = inRequest | inResponse
)

func (d direction) String() string {
	return [...]string{"", "request", "response", "both"}[d&bothWays]
}

// turned is the direction inside a schema such as `not`, where accepting more can make the whole accept less.
func (d direction) turned() direction {
	if d == 0 {
		return 0
	}
	return d | bothWays
}

// traffic is what the roots of one document lead to.
type traffic struct {
	*comparison
	doc        *schema.Document
	roots      map[string]direction
	directions map[string]direction // by the name of a definition
	shapes     map[*schema.Shape]direction
	// envelopes are the shapes that choose between whole messages: a root, its variants, and their JSON-RPC members.
	envelopes map[*schema.Shape]bool
}

// trace follows the roots through both documents.
func (c *comparison) trace() error {
	c.oldTraffic, c.nextTraffic = c.newTraffic(c.old), c.newTraffic(c.next)
	if err := c.traceRoots(c.options.Requests, inRequest); err != nil {
		return err
	}
	return c.traceRoots(c.options.Responses, inResponse)
}

func (c *comparison) traceRoots(patterns []string, way direction) error {
	for _, pattern := range patterns {
		found := c.oldTraffic.start(pattern, way) + c.nextTraffic.start(pattern, way)
		if found == 0 {
			return fmt.Errorf("neither schema defines the %s type %q%s", way, pattern, c.next.Suggest(pattern))
		}
	}
	return nil
}

func (c *comparison) newTraffic(doc *schema.Document) *traffic {
	return &traffic{
		comparison: c, doc: doc, roots: map[string]direction{}, directions: map[string]direction{},
		shapes: map[*schema.Shape]direction{}, envelopes: map[*schema.Shape]bool{},
	}
}

// directionOf returns the ways in which a definition travels. A way that only one version has concerns no older peer.
func (c *comparison) directionOf(name string) direction {
	before, after := c.oldTraffic.directions[name], c.nextTraffic.directions[name]
	if before&after != 0 {
		return before & after
	}
	return before | after
}

// start follows the definitions that a name or a glob stands for, and returns how many there are.
func (t *traffic) start(pattern string, way direction) int {
	var roots []*schema.Definition
	if named := t.doc.Find(pattern); named != nil {
		roots = append(roots, named)
	} else {
		for _, def := range t.doc.Definitions {
			if def.Name != schema.RootName && (matches(pattern, def.Name) || matches(pattern, def.Short)) {
				roots = append(roots, def)
			}
		}
	}
	for _, root := range roots {
		t.roots[root.Name] |= way
		t.directions[root.Name] |= way | reached
		t.follow(root.Schema, way|reached)
		t.markEnvelope(root.Shape, true)
	}
	return len(roots)
}

// matches reports whether a name is the pattern, or fits it as a glob.
func matches(pattern, name string) bool {
	fits, _ := path.Match(pattern, name) // a malformed glob is a plain name
	return fits || pattern == name
}

func (t *traffic) follow(s *schema.Schema, way direction) {
	if s == nil {
		return
	}
	for _, name := range s.Via {
		t.directions[name] |= way
	}
	if way&^t.shapes[s.Shape] == 0 {
		return
	}
	t.shapes[s.Shape] |= way

	t.follow(s.Items, way)
	t.follow(s.Extra, way)
	for _, f := range s.Fields {
		t.follow(f.Schema, way)
	}
	for _, c := range s.Conditions {
		for _, inner := range c.Schemas {
			if describesMembers(c) {
				t.follow(inner, way)
			} else {
				t.follow(inner, way.turned())
			}
		}
	}
	t.followVariants(s, way)
}

func (t *traffic) followVariants(s *schema.Schema, way direction) {
	if t.contested(s.Shape) {
		way = way.turned()
	}
	var open schema.Types // the types of which some variant takes every value
	for _, v := range s.Variants {
		if !s.Exclusive && isScalar(v.Schema) && v.Enum == nil && len(v.Limits)+len(v.Conditions) == 0 {
			open |= v.Types
		}
	}
	for _, v := range s.Written.Variants {
		if v.Enum != nil && v.Types&^open == 0 {
			t.follow(v, reached)
		} else {
			t.follow(v, way)
		}
	}
}

func (t *traffic) markEnvelope(s *schema.Shape, isMessage bool) {
	if t.envelopes[s] {
		return
	}
	t.envelopes[s] = true
	for _, v := range s.Written.Variants {
		t.markEnvelope(v.Shape, isMessage)
	}
	// A message of one method has no other methods to choose from further in.
	method := s.Field(methodField)
	if !isMessage || method != nil && len(method.Enum) == 1 {
		return
	}
	for _, f := range s.Fields {
		if slices.Contains([]string{methodField, "params", "result"}, f.Name) {
			t.markEnvelope(f.Shape, false)
		}
	}
}

// contested reports whether a producer's value could fit two variants of a oneOf.
// Then a variant that takes more makes the union take less.
func (c *comparison) contested(s *schema.Shape) bool {
	if !s.Exclusive {
		return false
	}
	verdict, known := c.contests[s]
	if !known {
		apart := func(a, b *schema.Shape) bool {
			return lacksRequired(a, b) && lacksRequired(b, a) || c.exact.disjoint(a, b)
		}
		verdict = !c.exact.index(s).allApart((*schema.Shape).Open, apart)
		c.contests[s] = verdict
	}
	return verdict
}

// lacksRequired reports whether a producer of sent always leaves out some field that other requires.
func lacksRequired(sent, other *schema.Shape) bool {
	missing := func(f schema.Field) bool { return f.Required && sent.Field(f.Name) == nil }
	return !sent.Open() && slices.ContainsFunc(other.Fields, missing)
}
