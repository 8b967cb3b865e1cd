package diff

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/schema"
)

// match pairs off the items that have the same key and that fits accepts, and returns the rest.
// The key keeps it from trying every pair, and so does a bound on the tries for one item.
func match[T any](old, next []T, key func(T) string, fits func(a, b T) bool, paired func(a, b T)) (oldRest, nextRest []T) {
	const tries = 50
	if len(old) == 0 || len(next) == 0 {
		return slices.Clone(old), slices.Clone(next)
	}
	candidates, taken := map[string][]int{}, make([]bool, len(next))
	for i, item := range next {
		k := key(item)
		candidates[k] = append(candidates[k], i)
	}
	for _, item := range old {
		k := key(item)
		bucket := candidates[k]
		at := slices.IndexFunc(bucket[:min(tries, len(bucket))], func(i int) bool { return fits(item, next[i]) })
		if at < 0 {
			oldRest = append(oldRest, item)
			continue
		}
		taken[bucket[at]] = true
		paired(item, next[bucket[at]])
		// The match is mostly the first, so closing the gap from the front costs nothing.
		copy(bucket[1:at+1], bucket[:at])
		candidates[k] = bucket[1:]
	}
	for i, item := range next {
		if !taken[i] {
			nextRest = append(nextRest, item)
		}
	}
	return oldRest, nextRest
}

// matchSame pairs off the items whose schemas mean the same. Most are spelled the same too, and those are found at once.
func matchSame[T any](d *differ, old, next []T, of func(T) *schema.Schema, paired func(a, b T)) (oldRest, nextRest []T) {
	same := func(a, b T) bool { return d.same(of(a), of(b)) }
	for _, key := range []func(*schema.Schema) string{fingerprint, outline} {
		old, next = match(old, next, func(item T) string { return key(of(item)) }, same, paired)
	}
	return old, next
}

// fingerprint spells out the top levels of a schema, down to the definitions that it refers to.
func fingerprint(s *schema.Schema) string {
	const levels = 4
	var text strings.Builder
	var spell func(s *schema.Schema, depth int)
	spell = func(s *schema.Schema, depth int) {
		switch {
		case s == nil || depth == levels:
			return
		case s.Ref != nil && depth > 0:
			text.WriteString(s.Ref.Name)
			return
		}
		fmt.Fprint(&text, "(", uint8(s.Types), len(s.Variants))
		for _, value := range slices.Sorted(maps.Keys(canonicalSet(s.Enum))) {
			text.WriteString(value)
		}
		for _, l := range s.Limits {
			text.WriteString(l.Keyword + l.Text)
		}
		for _, f := range s.Fields {
			fmt.Fprint(&text, " ", f.Name, f.Required)
			spell(f.Schema, depth+1)
		}
		spell(s.Items, depth+1)
	}
	spell(s, 0)
	return text.String()
}

// outline is equal for schemas that mean the same, and seldom for others.
func outline(s *schema.Schema) string {
	var text strings.Builder
	fmt.Fprint(&text, s.Types, len(s.Enum), len(s.Variants))
	for _, f := range s.Fields {
		text.WriteString(" " + f.Name)
		if len(f.Enum) == 1 && !f.Pinned {
			text.WriteString(schema.Canonical(f.Enum[0]))
		}
	}
	return text.String()
}
