package validate

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/script"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/hook/answer"
	"github.com/plugfest/plugfest/internal/target/hook/protocol"
)

// checkExits reports each stretch of a guard that words a refusal, and then fails in a way that refuses nothing.
func (c *hookCheck) checkExits() {
	refusing := c.event.Exit(protocol.Refuse)
	if refusing == nil && c.event.Form(protocol.Refuse) == nil {
		return
	}
	// An author who refuses rightly elsewhere may well mean this failure as a mere complaint.
	knowsHow := slices.ContainsFunc(c.Stretches, c.isRefused)
	for _, s := range c.Stretches {
		if c.mayRefuseForLater(s) {
			return
		}
		if s.Exit == nil || s.Exit.Code == 0 || isOpaque(s) || c.isRefused(s) || !c.wordsRefusal(s, knowsHow) {
			continue
		}
		switch {
		case knowsHow && s.Exit.Modal:
			// The failure may be for another caller, such as git, which passes other arguments.
		case c.event.ExitWith(s.Exit.Code) == nil:
			f := c.report(rule.GuardExitCode, s.Exit.At, "the guard prints a refusal and exits with %d, which blocks nothing", s.Exit.Code)
			f.So(unrefused(c.event))
			if refusing != nil {
				f.Help("exit with %d, and give the reason on standard error", refusing.From)
			} else {
				f.Help("print %s, and exit with 0", example(c.protocol, c.event, protocol.Refuse))
			}
		case !c.writesToStderr():
			const cause = "the guard exits with %d but leaves standard error empty, which blocks nothing"
			c.report(rule.GuardExitCode, s.Exit.At, cause, s.Exit.Code).
				So(unrefused(c.event)).Help("give the reason on standard error")
		}
	}
}

// unrefused says what happens at an event when a guard's refusal does not count.
func unrefused(event *protocol.Event) string {
	if event.Tools != nil {
		return "the call is made all the same"
	}
	return "the session goes on as if the hook had passed"
}

// isOpaque reports whether a stretch prints something that may be any answer.
func isOpaque(s *script.Stretch) bool {
	text := strings.TrimSpace(s.Text(syntax.Stdout))
	firstLine, _, _ := strings.Cut(text, "\n")
	return firstLine == script.Unknown || strings.HasPrefix(text, "{") && parseAnswer(text) == nil
}

// isRefused reports whether any listener takes a stretch as a refusal.
func (c *hookCheck) isRefused(s *script.Stretch) bool {
	return slices.ContainsFunc(c.listeners, func(l listener) bool {
		return grants(l.hear(s), protocol.Refuse, protocol.Ask, protocol.EndTurn)
	})
}

// mayRefuseForLater reports whether a stretch may print a refusal that still counts if the script fails further on.
func (c *hookCheck) mayRefuseForLater(s *script.Stretch) bool {
	return c.protocol.Reading != protocol.OnSuccess && s.Exit == nil && (isOpaque(s) || c.isRefused(s))
}

func (c *hookCheck) writesToStderr() bool {
	return c.Partial || slices.ContainsFunc(c.Stretches, func(s *script.Stretch) bool { return s.Text(syntax.Stderr) != "" })
}

func grants(a answer.Answer, effects ...protocol.Effect) bool {
	return slices.ContainsFunc(a.Requests, func(r answer.Request) bool { return slices.Contains(effects, r.Effect) })
}

// wordsRefusal reports whether a stretch says that it refuses. With plainly, only a line that starts with the verdict counts.
func (c *hookCheck) wordsRefusal(s *script.Stretch, plainly bool) bool {
	text := s.Text(syntax.Stderr) + "\n" + s.Text(syntax.Stdout)
	words := refusalWords()
	text = words.colour.ReplaceAllString(text, "")
	at := s.Exit.At
	afterExit := at.File.Text[at.End:max(at.End, at.File.Line(at.End).End)]
	if len(s.Prints) == 0 || words.disclaimer.MatchString(text) || words.disclaimer.MatchString(afterExit) {
		return false
	}
	if parseAnswer(s.Text(syntax.Stdout)) != nil {
		// The answer counts if it would refuse after exit code 0. Its other faults are for checkOutput.
		return c.isRefused(&script.Stretch{Prints: s.Prints})
	}
	isLabelled := words.comment.MatchString(afterExit) || words.function.MatchString(s.Exit.Function)
	if isLabelled || words.verdict.MatchString(text) {
		return true
	}
	return !plainly && words.refusal.MatchString(text) && !words.trouble.MatchString(text)
}

type wordPatterns struct {
	colour     *regexp.Regexp // a terminal's escape sequence
	verdict    *regexp.Regexp // a line that starts with the refusal, after any symbols and tags
	refusal    *regexp.Regexp // a refusal anywhere
	trouble    *regexp.Regexp // the script's own trouble, which such words describe too
	comment    *regexp.Regexp // a comment after an exit, which says that it refuses
	function   *regexp.Regexp // the name of a function that refuses
	disclaimer *regexp.Regexp // the author means not to block
}

var refusalWords = sync.OnceValue(func() wordPatterns {
	const (
		refused = `blocked|denied|refused|rejected|forbidden|prohibited|disallowed|not (allowed|permitted)`
		changes = `edit|modif|delet|remov|commit|push|touch|overwrit`
	)
	return wordPatterns{
		colour: regexp.MustCompile(`(\\|` + script.Unknown + `)\w*\[[\d;]*m`),
		verdict: regexp.MustCompile(`(?im)^(\PL|\[[^\]\n]*\]|error:)*` +
			`((` + refused + `|blocking|refusing|denying)([^\w-]|$)|(block|deny)[:\]!])`),
		refusal: regexp.MustCompile(`(?i)(^|[^\w./-])((` + refused + `|refusing to|(is|are) (a )?protected|` +
			`must not|dangerous command)([^\w-]|$)|` +
			`(do not|don't|never) (use|run|` + changes + `)|(cannot|can't|may not) (be )?(` + changes + `))`),
		trouble: regexp.MustCompile(`(?i)warn|permission denied|connection refused|not (found|installed|set)|missing|usage:|fail|` +
			`could not|couldn't|unable|(cannot|can't) (read|find|load|open|parse)|invalid|skip|would|error (read|load|pars)`),
		comment:    regexp.MustCompile(`(?i)^[\s;]*(#|//)\s*(block|deny|reject|refuse)s?\b`),
		function:   regexp.MustCompile(`(?i)^_?(block|deny|refuse)(_?(call|command|tool))?$`),
		disclaimer: regexp.MustCompile(`(?i)(non-?|not |n't |never |without )block|warn(ing)?[ -]only|only warn|advisory|dry.run|anyway`),
	}
})
