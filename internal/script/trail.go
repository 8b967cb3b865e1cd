package script

import (
	"strconv"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// A setting says how the code that is being read is connected to the client.
type setting struct {
	stdout, stderr syntax.Stream
	fed            bool   // its standard input is not the client's
	exitCounts     bool   // an exit here gives the client its code
	failureCounts  bool   // so does a program that fails here
	depth          int    // of the functions and scripts that led here
	function       string // the innermost
	arguments      string // of the script
	modal          bool   // those arguments may decide whether this code runs
}

// stream returns where output goes that the code writes to one of its own streams.
func (s setting) stream(own syntax.Stream) syntax.Stream {
	switch own {
	case syntax.Stdout:
		return s.stdout
	case syntax.Stderr:
		return s.stderr
	}
	return syntax.Elsewhere
}

// A flow says how control leaves some statements. A later one takes precedence.
type flow int

const (
	goesOn   flow = iota
	mayLeave      // one of its branches exits or returns
	returns
	exits
)

// A trail gathers the stretches of one block.
type trail struct {
	reading *Reading
	current *Stretch
}

func (t *trail) stretch() *Stretch {
	if t.current == nil {
		t.current = &Stretch{}
		t.reading.Stretches = append(t.reading.Stretches, t.current)
	}
	return t.current
}

func (t *trail) print(stream syntax.Stream, text string, at diag.Span) {
	if stream != syntax.Elsewhere {
		stretch := t.stretch()
		stretch.Prints = append(stretch.Prints, Print{Text: text, Stream: stream, At: at})
	}
}

func (t *trail) exit(in setting, code string, at diag.Span) flow {
	number, err := strconv.Atoi(code)
	if err == nil && in.exitCounts {
		t.stretch().Exit = &Exit{Code: number & 0xff, At: at, Function: in.function, Modal: in.modal}
	}
	t.cut()
	return exits
}

// cut ends the stretch, since what follows need not follow from it.
func (t *trail) cut() { t.current = nil }

// branch reads a block that may or may not run. The stretch goes on after it, unless the block can leave.
func (t *trail) branch(read func(*trail) flow) flow {
	if read(&trail{reading: t.reading}) == goesOn {
		return goesOn
	}
	t.cut()
	return mayLeave
}

// afterCall returns the flow of a call, given that of the function's body.
func afterCall(body flow) flow {
	if body == returns {
		return goesOn
	}
	return body
}
