package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/contract/version"
	"github.com/plugfest/plugfest/internal/diag"
)

// methodField names the method of a JSON-RPC message.
const methodField = "method"

// effect is what a change does to the values that a schema accepts, or to their meaning.
type effect uint8

const (
	alters    effect = iota // it breaks whichever way the value travels
	widens                  // more is accepted
	narrows                 // less is accepted
	tolerated               // it does no harm on the wire, which is all that counts once there are roots
	extends                 // an older peer reads it as before, and only misses the new detail
	inert
)

// A finding is a change that has not been judged yet.
type finding struct {
	Change
	place     schema.Place
	effect    effect
	direction direction
	// envelope is the union of whole messages, if it is to one that this adds a choice.
	envelope   *schema.Shape
	definition string // the one that such a choice refers to
}

func (f *finding) impact(hasRoots bool) version.Impact {
	way := cmp.Or(f.direction, bothWays)
	switch {
	case f.effect == inert:
		return version.Nothing
	case f.effect == extends, f.effect == tolerated && hasRoots:
		return version.Compatible
	case f.effect == widens && way&inResponse == 0, f.effect == narrows && way&inRequest == 0:
		return version.Compatible
	default:
		return version.Breaking
	}
}

// judge turns the findings into changes, in the order of their paths.
func (d *differ) judge() []Change {
	d.pairAnswersWithMethods()
	d.shareDirections()
	changes := make([]Change, 0, len(d.findings))
	for _, f := range d.findings {
		change := f.Change
		change.setImpact(f.impact(d.hasRoots()))
		change.Direction = f.direction.String()
		change.File, change.Line, change.Pointer = f.place.Span.Path(), f.place.Line(), f.place.Path
		change.span = f.place.Span
		changes = append(changes, change)
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(changes, func(a, b Change) bool {
		a.span = b.span // what prints the same is said once
		return a == b
	})
}

// pairAnswersWithMethods excuses the new responses that new methods explain: no older peer calls those, so none gets one.
func (d *differ) pairAnswersWithMethods() {
	methods := map[diag.Span]bool{}
	answers := map[*schema.Shape][]*finding{}
	newResponses := map[string]bool{}
	for name, way := range d.nextTraffic.roots {
		switch {
		case d.old.Definition(name) != nil:
		case way == inRequest:
			methods[d.next.Definition(name).Place.Span] = true
		case way == inResponse:
			newResponses[name] = true
		}
	}
	for _, f := range d.findings {
		switch {
		case f.envelope == nil:
		case f.direction&bothWays == inRequest:
			methods[f.place.Span] = true
		case f.direction&bothWays == inResponse && f.effect == widens:
			answers[f.envelope] = append(answers[f.envelope], f)
		}
	}
	// A method whose answer is a new root does not explain a second one.
	unanswered := max(len(methods)-len(newResponses), 0)
	for _, added := range answers {
		others := slices.DeleteFunc(slices.Clone(added), func(f *finding) bool { return newResponses[f.definition] })
		if len(added) > len(methods) || len(others) > unanswered {
			continue
		}
		for _, f := range added {
			f.effect = tolerated
			f.Warning = "this is taken to answer a new method; it breaks an older peer if it can answer an old one"
		}
	}
}

// shareDirections judges an edit that shows in a type which no root reaches, such as a union
// of all messages, as it is judged where the roots do reach it.
func (d *differ) shareDirections() {
	type edit struct {
		class   Class
		span    diag.Span
		message string
	}
	worst := map[edit]*finding{}
	for _, f := range d.findings {
		key := edit{f.Class, f.place.Span, f.Message}
		if f.direction != 0 && (worst[key] == nil || f.impact(true) > worst[key].impact(true)) {
			worst[key] = f
		}
	}
	for _, f := range d.findings {
		if judged := worst[edit{f.Class, f.place.Span, f.Message}]; judged != nil && f.direction == 0 {
			f.direction, f.effect = judged.direction, judged.effect
		}
	}
}
