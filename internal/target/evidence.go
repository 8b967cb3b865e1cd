package target

import (
	"cmp"

	"github.com/plugfest/plugfest/internal/target/fact"
)

// Pin returns the client version that a target was measured with, or "" if it follows documents only.
func Pin(t Target) string {
	drivable, ok := t.(Drivable)
	if !ok {
		return ""
	}
	return drivable.Driver().Info().Measured
}

// EvidenceOf parses a target's facts.yaml.
func EvidenceOf(t Target) (*fact.File, error) {
	info := t.Info()
	file, err := fact.Parse(info.Name, Pin(t), info.Evidence)
	if err != nil {
		return nil, err
	}
	if len(info.Manifests) > 0 {
		file.Trials.Manifest = cmp.Or(file.Trials.Manifest, info.Manifests[0])
	}
	return file, nil
}

// Facts returns the evidence for what the targets do.
func Facts(targets []Target) ([]*fact.Fact, error) {
	var facts []*fact.Fact
	for _, t := range targets {
		file, err := EvidenceOf(t)
		if err != nil {
			return nil, err
		}
		facts = append(facts, file.Facts...)
	}
	return facts, nil
}

// Assumptions returns the rules that the targets only assume, each with those of the witnesses that have a fact for it.
func Assumptions(targets, witnesses []Target) ([]fact.Assumption, error) {
	facts, err := Facts(witnesses)
	if err != nil {
		return nil, err
	}
	assumptions := []fact.Assumption{}
	for _, t := range targets {
		file, err := EvidenceOf(t)
		if err != nil {
			return nil, err
		}
		for _, id := range file.Assumed {
			assumptions = append(assumptions, fact.Assume(t.Info().Name, id, facts))
		}
	}
	return assumptions, nil
}
