package diff

import "github.com/plugfest/plugfest/internal/contract/schema"

type pair struct{ a, b *schema.Shape }

// proofs remembers whether a relation holds between pairs of shapes.
// A pair is assumed to hold while it is being proved, which is what ends recursion.
type proofs struct {
	verdicts map[pair]bool
	assumed  []pair
}

func (p *proofs) prove(key pair, holds func() bool) bool {
	if verdict, known := p.verdicts[key]; known {
		return verdict
	}
	if p.verdicts == nil {
		p.verdicts = map[pair]bool{}
	}
	mark := len(p.assumed)
	p.verdicts[key] = true
	p.assumed = append(p.assumed, key)
	if holds() {
		return true
	}
	// What was proved on the strength of this pair is open again.
	for _, dependent := range p.assumed[mark:] {
		delete(p.verdicts, dependent)
	}
	p.verdicts[key] = false
	p.assumed = p.assumed[:mark]
	return false
}
