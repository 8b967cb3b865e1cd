package eval_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/client/stubmodel"
)

// forked returns a skill that Claude runs in a conversation of its own, with a body that the model works on for long.
func forked(name string) string {
	return fmt.Sprintf("---\nname: %s\ndescription: Does %[1]s.\ncontext: fork\n---\nLONGWORK\n", name)
}

// workInForks has the model take the given steps in each fork, and play the prompt elsewhere.
func (w *world) workInForks(steps string) {
	w.model = stubmodel.New(func(r stubmodel.Request) stubmodel.Reply {
		if !strings.Contains(r.Text(), "PLAY ") {
			r.Messages = append(r.Messages, stubmodel.Message{Role: "user", Text: "PLAY " + steps + " END"})
		}
		return w.play(r)
	})
	w.handler = w.model
}

func TestForkIsEndedHoweverItIsWritten(t *testing.T) {
	for name, text := range map[string]string{
		"CRLF":     strings.ReplaceAll(forked("alpha"), "\n", "\r\n"),
		"BOM":      "\ufeff" + forked("alpha"),
		"quoted":   strings.Replace(forked("alpha"), "context: fork", `"context": 'fork'`, 1),
		"repaired": strings.Replace(forked("alpha"), "Does alpha.", "Does alpha: in a context: fork", 1),
		"flow":     "---\n{name: alpha, description: Does alpha., context: fork}\n---\nLONGWORK\n",
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "claude", kit("+ alpha"))
			w.replaceSkill("skills", "alpha", text)
			o := w.eval(0, "--runs", "1")
			requests := w.model.Requests()
			if len(requests) != 1 || strings.Contains(requests[0].Text(), "unused-context") || *o.Clients[0].Cost <= 0 {
				t.Errorf("the model got %d requests:\n%s", len(requests), o.stdout)
			}
		})
	}
}

func TestHandOffKeepsOnlyItsLeadForked(t *testing.T) {
	w := newWorld(t, "claude", kit("> beta"))
	w.replaceSkill("skills", "alpha", forked("alpha"))
	w.replaceSkill("skills", "beta", forked("beta"))
	w.workInForks("alpha")
	w.want(w.eval(0, "--runs", "1"), "passed 1/1")
	if forks := w.asked["alpha"]; forks != 1 {
		t.Errorf("%d skills were forked", forks)
	}
	w.has(w.model.Requests()[0].Text(), "- kit:alpha: Does alpha.\n", "- kit:beta: Does beta.\n") // a fork is listed as any skill is
}
