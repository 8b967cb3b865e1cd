package rust

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/gen/model"
	"github.com/plugfest/plugfest/internal/contract/pattern"
)

func patternName(p *model.Pattern) string { return "PATTERN_" + strings.ToUpper(p.Words.Snake()) }

// automaton writes a pattern as a table of states. Rust's standard library has
// no regular expressions, and a table keeps the regex crate out of the build.
func (e *emitter) automaton(p *model.Pattern) error {
	program, err := p.Program()
	if err != nil {
		return fmt.Errorf("%s: %w", p.Label, err)
	}
	e.Line("const %s: wire::Check = {\n    use self::wire::State::*;", patternName(p))
	e.Line("    wire::Check::Pattern(%s, %d, &[", quote(p.Label), program.Start)
	for row := range slices.Chunk(program.Inst, 4) {
		e.Line("        %s,", model.Join(row, ", ", state))
	}
	e.Line("    ])\n};\n")
	return nil
}

func state(inst syntax.Inst) string {
	switch inst.Op {
	case syntax.InstMatch:
		return "Accept"
	case syntax.InstFail:
		return "Take(&[], 0)"
	case syntax.InstAlt, syntax.InstAltMatch:
		return fmt.Sprintf("Fork(%d, %d)", inst.Out, inst.Arg)
	case syntax.InstCapture, syntax.InstNop:
		return fmt.Sprintf("Fork(%d, %[1]d)", inst.Out)
	case syntax.InstEmptyWidth:
		return fmt.Sprintf("%s(%d)", anchor(inst.Arg), inst.Out)
	default:
		ranges := inst.Rune
		if len(ranges) == 1 && inst.Arg&uint32(syntax.FoldCase) != 0 {
			ranges = pattern.Folded(ranges[0])
		} else if len(ranges) == 1 {
			ranges = []rune{ranges[0], ranges[0]}
		}
		pairs := slices.Collect(slices.Chunk(ranges, 2))
		bounds := func(pair []rune) string { return fmt.Sprintf("(%d, %d)", pair[0], pair[1]) }
		return fmt.Sprintf("Take(&[%s], %d)", model.Join(pairs, ", ", bounds), inst.Out)
	}
}

func anchor(op uint32) string {
	switch op {
	case uint32(syntax.EmptyBeginText):
		return "Start"
	case uint32(syntax.EmptyEndText):
		return "End"
	case uint32(syntax.EmptyWordBoundary):
		return "Boundary"
	default:
		return "NoBoundary"
	}
}
