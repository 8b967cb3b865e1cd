package diff

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/plugfest/plugfest/internal/contract/schema"
)

// Side is one of the two schemas to compare.
type Side struct {
	Source  schema.Source
	Options schema.Options
}

// Load reads both schemas, at once: that is nearly all of the time that a comparison takes.
func Load(old, next Side) (oldDoc, nextDoc *schema.Document, err error) {
	var oldErr error
	var loading sync.WaitGroup
	loading.Go(func() { oldDoc, oldErr = schema.Load(old.Source, old.Options) })
	nextDoc, err = schema.Load(next.Source, next.Options)
	loading.Wait()
	return oldDoc, nextDoc, cmp.Or(oldErr, err)
}

// Options say how changes are judged. Each entry is a name or a glob.
type Options struct {
	// Documentation holds the keywords whose changes are documentation, and not changes to a keyword unknown to us.
	Documentation []string
	// Requests and Responses are the roots: the types that the side which answers reads, and those that it writes.
	Requests, Responses []string
}

// Compare lists the changes from old to next. It fails only for a root that neither defines.
func Compare(old, next *schema.Document, options Options) (Report, error) {
	c := &comparison{old: old, next: next, options: options, renamed: map[string]string{}, contests: map[*schema.Shape]bool{}}
	c.exact, c.sent = newInclusion(false), newInclusion(true)
	if err := c.trace(); err != nil {
		return Report{}, err
	}
	d := &differ{comparison: c, outcome: &outcome{visited: map[pair]direction{}}}
	d.definitions()
	report := Report{Version: ReportVersion, Changes: d.judge(), old: old.Version, next: next.Version}
	report.settle()
	return report, nil
}

// comparison is what is known of the two documents. The differ that reports shares it with its trials.
type comparison struct {
	old, next               *schema.Document
	options                 Options
	oldTraffic, nextTraffic *traffic
	renamed                 map[string]string // definitions, from old name to new
	sameness                proofs
	exact, sent             *inclusion // of all values, and of those that producers send
	contests                map[*schema.Shape]bool
}

func (c *comparison) hasRoots() bool { return len(c.options.Requests)+len(c.options.Responses) > 0 }

// outcome collects what a differ finds. A trial is a differ that reports nothing, and only asks whether two schemas differ.
type outcome struct {
	visited  map[pair]direction // nil in a trial
	findings []*finding
	differs  bool // some change matters on the wire
}

// differ stands at one place in the two schemas. A union copies it, to compare its variants in another direction.
type differ struct {
	*comparison
	*outcome
	direction   direction
	newVariants []variant // of the union around this place
}

func (d *differ) isTrial() bool { return d.visited == nil }

func (d *differ) report(class Class, path string, place schema.Place, format string, args ...any) *finding {
	return d.reportAs(class.effect(), class, path, place, format, args...)
}

func (d *differ) reportAs(effect effect, class Class, path string, place schema.Place, format string, args ...any) *finding {
	d.differs = d.differs || effect != inert
	found := &finding{Change: Change{Class: class, Path: path}, place: place, effect: effect, direction: d.direction}
	if !d.isTrial() {
		found.Message = fmt.Sprintf(format, args...)
		d.findings = append(d.findings, found)
	}
	return found
}

func (d *differ) definitions() {
	var removed, added, kept []*schema.Definition
	for _, def := range d.old.Definitions {
		if d.next.Definition(def.Name) != nil {
			kept = append(kept, def)
		} else {
			removed = append(removed, def)
		}
	}
	for _, def := range d.next.Definitions {
		if d.old.Definition(def.Name) == nil {
			added = append(added, def)
		}
	}
	removed, added = matchSame(d, removed, added, func(def *schema.Definition) *schema.Schema { return def.Schema },
		func(a, b *schema.Definition) {
			d.renamed[a.Name] = b.Name
			d.lostName(DefinitionRenamed, a, b.Place, "now called "+b.Name)
		})
	for _, def := range removed {
		d.lostName(DefinitionRemoved, def, def.Place, "no longer defined")
	}
	for _, def := range added {
		d.direction = d.directionOf(def.Name)
		d.report(DefinitionAdded, def.Name, def.Place, "new definition")
	}
	d.keptDefinitions(kept)
}

// keptDefinitions compares the definitions that both documents have.
func (d *differ) keptDefinitions(kept []*schema.Definition) {
	// A change is reported where it is met first. That should be a definition that has a direction,
	// and not the root schema, which has no name and often only gathers the others.
	rank := func(def *schema.Definition) int {
		switch {
		case d.directionOf(def.Name) != 0:
			return 0
		case def.Name != schema.RootName:
			return 1
		default:
			return 2
		}
	}
	for turn := range 3 {
		for _, def := range kept {
			if rank(def) == turn {
				d.direction = d.directionOf(def.Name)
				d.schemas(def.Name, def.Schema, d.next.Definition(def.Name).Schema)
			}
		}
	}
}

// lostName reports a definition that is gone. Below a root its name is not on the wire, and each of its uses is compared.
func (d *differ) lostName(class Class, def *schema.Definition, place schema.Place, message string) {
	d.direction = d.directionOf(def.Name)
	effect := alters
	if d.direction != 0 && d.oldTraffic.roots[def.Name] == 0 {
		effect = tolerated
	}
	d.reportAs(effect, class, def.Name, place, "%s", message)
}

// same reports whether two schemas differ in nothing that matters on the wire.
func (d *differ) same(old, next *schema.Schema) bool {
	trial := differ{comparison: d.comparison, outcome: &outcome{}}
	trial.schemas("", old, next)
	return !trial.differs
}

func (d *differ) schemas(path string, old, next *schema.Schema) {
	d.notes(path, old, next)
	// What two places share by name is compared once, under that name.
	sameRef := old.Ref != nil && next.Ref != nil && cmp.Or(d.renamed[old.Ref.Name], old.Ref.Name) == next.Ref.Name
	if !sameRef {
		d.shapesOnce(path, old, next)
	}
	// A type that comes or goes takes null with it, and has been reported.
	retyped := !sameRef && old.Types != next.Types &&
		(old.Types == schema.AllTypes && old.Nullable || next.Types == schema.AllTypes && next.Nullable)
	inherited := sameRef && old.Nullable == old.Ref.Nullable && next.Nullable == next.Ref.Nullable
	switch {
	case old.Nullable == next.Nullable || retyped || inherited:
	case next.Nullable:
		d.report(FieldBecameNullable, path, next.Place, "may now be null")
	default:
		d.report(FieldBecameNonNullable, path, next.Place, "may no longer be null")
	}
}

// shapesOnce compares two shapes, unless they have been compared in this direction before. That is what ends recursion.
func (d *differ) shapesOnce(path string, old, next *schema.Schema) {
	key := pair{old.Shape, next.Shape}
	if d.isTrial() {
		d.differs = d.differs || !d.sameness.prove(key, func() bool {
			d.shapes(path, old, next)
			return !d.differs
		})
		return
	}
	done, visited := d.visited[key]
	if visited && d.direction&^done == 0 {
		return
	}
	// Only what holds other schemas can recur, or be costly to compare again.
	if !isScalar(old) && !old.Unconstrained() || len(old.Conditions)+len(old.Variants) > 0 {
		d.visited[key] = done | d.direction
	}
	d.shapes(path, old, next)
}
