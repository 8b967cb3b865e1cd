package local

import (
	"bufio"
	"cmp"
	"fmt"
	"strings"
	"sync"

	"github.com/plugfest/plugfest/host/clowder"
	"github.com/plugfest/plugfest/internal/diag"
)

// A Transcript is what the developer sees. Each entry is one line, led by a
// mark that a plugin's own text cannot imitate. It is safe for concurrent use.
type Transcript struct {
	mu      sync.Mutex
	out     *bufio.Writer
	palette diag.Palette
	shown   map[string]int // how many elements of each message
}

// NewTranscript returns a transcript that flushes out after every line.
func NewTranscript(out *bufio.Writer, palette diag.Palette) *Transcript {
	return &Transcript{out: out, palette: palette, shown: map[string]int{}}
}

func (t *Transcript) line(text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	fmt.Fprintln(t.out, text)
	_ = t.out.Flush() // the writer keeps its error for whoever flushes last
}

func (t *Transcript) note(format string, args ...any) {
	t.line(t.palette.Dim("* " + diag.Safe(fmt.Sprintf(format, args...))))
}

func (t *Transcript) problem(format string, args ...any) {
	t.line(t.palette.Severity(diag.Error, "! "+diag.Safe(fmt.Sprintf(format, args...))))
}

func (t *Transcript) refusal(method string, reason error) {
	what := diag.Safe(diag.Clip(cmp.Or(method, "a frame"), 60))
	t.line(t.palette.Severity(diag.Warning, "! refused "+what+": ") + diag.Safe(reason.Error()))
}

func (t *Transcript) log(text string) { t.line(t.palette.Dim("| " + diag.Safe(text))) }

func (t *Transcript) frame(fromPlugin bool, frame []byte) {
	mark := "<- "
	if !fromPlugin {
		mark = "-> "
	}
	t.line(t.palette.Dim(mark + diag.Safe(string(frame))))
}

// news shows what is new in a message.
func (t *Transcript) news(m clowder.Envelope, thread string) {
	t.mu.Lock()
	from := t.shown[m.MessageID]
	t.mu.Unlock()
	if from == len(m.Payload.Elements) {
		t.note("a retry got its first receipt, and changed nothing")
	}
	t.message(m, thread, from)
}

// message shows a message's elements from an index on. It names the thread if that is another.
func (t *Transcript) message(m clowder.Envelope, thread string, from int) {
	t.mu.Lock()
	t.shown[m.MessageID] = len(m.Payload.Elements)
	t.mu.Unlock()
	for i, e := range m.Payload.Elements[from:] {
		traits := []string{string(cmp.Or(e.Status, m.Payload.Provenance.Status))}
		if from > 0 {
			traits = append(traits, fmt.Sprint("revision ", m.Revision))
		} else if i == 0 && m.ReplyTo != "" {
			traits = append(traits, "reply")
		}
		if m.Audience.Kind == clowder.AudienceWhisper {
			traits = append(traits, "whisper to "+strings.Join(m.Audience.Targets, " "))
		}
		if m.ThreadID != thread {
			traits = append(traits, "in "+m.ThreadID)
		}
		content, isText := e.Text()
		if !isText {
			content = string(e.Kind) + " " + string(e.Payload)
		}
		mark := "> "
		if from+i > 0 {
			mark = "+ "
		}
		about := t.palette.Dim(" (" + diag.Safe(strings.Join(traits, ", ")) + ")")
		t.line(mark + t.palette.Bold(diag.Safe(m.Actor.ID)) + about + ": " + diag.Safe(content))
	}
}
