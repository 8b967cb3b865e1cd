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

// outcome is what a validator found in a trial.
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
	plan, found := d.plans[union]
	if !found {
		plan = choice.For(union.Variants)
		d.plans[union] = plan
	}
	return plan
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
