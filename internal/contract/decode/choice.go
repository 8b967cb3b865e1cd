package decode

import (
	"cmp"
	"slices"

	"github.com/plugfest/plugfest/internal/contract/choice"
	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

type trialKey struct {
	value  *syntax.Value
	schema *schema.Schema
	mode   mode
}

type outcome struct {
	faults []Fault
	kept   int
	named  int
}

func (o outcome) fits() bool { return len(o.faults) == 0 }

// try checks a value without reporting. Outcomes are remembered, or recursive unions would take exponential time.
func (v *validator) try(value *syntax.Value, s *schema.Schema, mode mode) outcome {
	if v.trials == nil {
		v.trials = map[trialKey]outcome{}
	}
	key := trialKey{value, s, mode}
	result, known := v.trials[key]
	if !known {
		trial := validator{Decoder: v.Decoder, mode: mode, path: v.path, trials: v.trials}
		trial.value(value, s)
		result = outcome{trial.faults, trial.kept, trial.named}
		v.trials[key] = result
	}
	return result
}

func (v *validator) adopt(o outcome) {
	v.faults = append(v.faults, o.faults...)
	v.kept += o.kept
	v.named += o.named
}

func (v *validator) union(value *syntax.Value, s *schema.Schema) {
	if s.Tag == "" || value.Kind != syntax.Object && !v.typed() {
		v.untagged(value, s)
		return
	}
	if value.Kind != syntax.Object {
		v.want("object", value)
		return
	}
	if !v.gate(value, s.Gate) {
		return
	}
	tag := value.Get(s.Tag)
	var known []string
	for _, variant := range s.Variants {
		if tag.Is(syntax.String) && slices.Contains(variant.Tags, tag.Text) {
			v.value(value, variant.Schema)
			return
		}
		known = append(known, variant.Tags...)
	}
	v.unknownTag(value, s.Tag, known)
}

func (v *validator) unknownTag(object *syntax.Value, field string, known []string) {
	tag := object.Get(field)
	v.under(field, func() {
		if tag == nil {
			v.fault(Invalid, "a required field is missing")
		} else {
			v.fault(Invalid, "unknown tag %s: want one of %s", show(tag), diag.Clip(schema.Canonical(syntax.NewStrings(known...)), 200))
		}
	})
}

// attempt is the outcome for one variant, and how likely the value was meant for it.
type attempt struct {
	outcome
	score int
}

// compareAttempts puts those that fit first, and among them the most specific.
func compareAttempts(a, b attempt) int {
	failed := func(t attempt) int { return min(len(t.faults), 1) }
	return cmp.Or(failed(a)-failed(b), b.score-a.score, b.named-a.named, b.kept-a.kept, len(a.faults)-len(b.faults))
}

// plan returns what to look at before a variant of the union is tried.
func (d *Decoder) plan(union *schema.Shape) choice.Plan {
	known, found := d.plans.Load(union)
	if !found {
		known, _ = d.plans.LoadOrStore(union, choice.For(union.Variants))
	}
	return known.(choice.Plan)
}

// untagged takes the most specific of the variants that fit.
// Ignoring unknown fields lets more of them fit than the schema meant to.
func (v *validator) untagged(value *syntax.Value, s *schema.Schema) {
	plan := v.plan(s.Shape)
	var attempts []attempt
	for i, variant := range s.Variants {
		score, possible := plan.Score(i, value)
		if possible && variant.Types.Admits(value) {
			attempts = append(attempts, attempt{v.tryVariant(value, variant.Schema), score})
		}
	}
	if len(attempts) == 0 {
		// The union's types are its variants', so only the tag can have ruled them all out.
		var known []string
		for _, clues := range plan.Variants {
			known = append(known, clues.Tags...)
		}
		v.unknownTag(value, plan.Tag, known)
		return
	}
	slices.SortStableFunc(attempts, compareAttempts)
	best, rivals := attempts[0], attempts[1:]
	foreign := slices.IndexFunc(attempts, func(a attempt) bool { return !a.fits() && a.faults[0].Kind == Incompatible })
	switch {
	case best.fits() && s.Exclusive && len(rivals) > 0 && rivals[0].fits() && v.ties(value, s, best, rivals[0]):
		v.fault(Invalid, "more than one variant fits")
	case best.fits() || len(rivals) == 0:
		v.adopt(best.outcome)
	case foreign >= 0:
		v.adopt(attempts[foreign].outcome)
	default:
		v.kept += best.kept
		v.fault(Invalid, "no variant fits; the closest fails at %s", diag.Clip(best.faults[0].sentence(), 400))
	}
}

// tryVariant is try, except that it counts as kept what generated code keeps as raw JSON:
// all of a variant that has no one type, and the fields that only a condition describes.
func (v *validator) tryVariant(value *syntax.Value, variant *schema.Schema) outcome {
	result := v.try(value, variant, v.mode)
	var raw validator
	switch {
	case variant.Variants == nil && variant.Implied() == schema.AllTypes:
		raw.value(value, nil)
		result.kept, result.named = 0, 0
	case variant.Conditions != nil && !variant.Open() && !v.options.Lenient && choice.DescribesMore(variant.Shape):
		for _, m := range value.Members {
			matches := func(c schema.Condition) bool { return c.Pattern != nil && c.Pattern.Match(m.Key) }
			if variant.Field(m.Key) == nil && !slices.ContainsFunc(variant.Conditions, matches) {
				raw.kept++
				raw.value(m.Value, nil)
			}
		}
	}
	result.kept += raw.kept
	return result
}

// ties reports whether a second variant that fits makes the value ambiguous under oneOf.
func (v *validator) ties(value *syntax.Value, union *schema.Schema, best, rival attempt) bool {
	switch v.mode {
	case tolerant:
		return compareAttempts(best, rival) == 0 && !v.options.Lenient
	case permissive:
		return count(union.Variants, func(variant schema.Variant) bool { return v.try(value, variant.Schema, exact).fits() }) > 1
	default:
		return true
	}
}

// condition applies the constraints that object and array have not.
func (v *validator) condition(value *syntax.Value, c schema.Condition) {
	// What a condition demands speaks of a few fields only, so it cannot say which are unknown.
	demand := exact
	if v.mode == tolerant || v.mode == permissive {
		demand = permissive
	}
	apply := func(s *schema.Schema) { v.faults = append(v.faults, v.try(value, s, demand).faults...) }
	switch c.Keyword {
	case "not":
		if v.try(value, c.Schemas[0], exact).fits() {
			v.fault(Invalid, "fits the schema under \"not\" at line %d", c.Place.Line())
		}
	case "if":
		if v.try(value, c.Schemas[0], exact).fits() {
			apply(c.Schemas[1])
		} else {
			apply(c.Schemas[2])
		}
	case "dependentSchemas":
		if value.Has(c.Key) {
			apply(c.Schemas[0])
		}
	case "anyOf", "oneOf":
		fitting := func(mode mode) int {
			return count(c.Schemas, func(s *schema.Schema) bool { return v.try(value, s, mode).fits() })
		}
		if fitting(demand) == 0 || c.Keyword == "oneOf" && fitting(exact) > 1 {
			v.fault(Invalid, "%d variants of the %s at line %d fit", fitting(demand), c.Keyword, c.Place.Line())
		}
	case "contains":
		found := count(value.Items, func(item *syntax.Value) bool { return v.try(item, c.Schemas[0], exact).fits() })
		if value.Kind == syntax.Array && (found < c.Min || c.Max >= 0 && found > c.Max) {
			v.fault(Invalid, "%s fit the \"contains\" at line %d", diag.Plural(found, "item"), c.Place.Line())
		}
	case "propertyNames":
		for _, m := range value.Members {
			name := &syntax.Value{Kind: syntax.String, Text: m.Key, Span: m.KeySpan}
			v.under(m.Key, func() { v.adopt(v.try(name, c.Schemas[0], exact)) })
		}
	}
}

func count[T any](items []T, counts func(T) bool) int {
	n := 0
	for _, item := range items {
		if counts(item) {
			n++
		}
	}
	return n
}

// conditionsName reports whether a condition on an object names a field that the object itself does not.
func conditionsName(s *schema.Schema, field string) bool {
	return s.Conditions != nil && slices.Contains(choice.NamedByConditions(s.Shape), field)
}
