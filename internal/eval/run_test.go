package eval_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// These hold for every client, and use the one that starts fastest.

func TestScoring(t *testing.T) {
	w := newWorld(t, "claude", kit("+ alpha", "+ text", "- write", "- beta", "> beta>alpha", "> beta+alpha", "- 429"))
	o := w.eval(1, "--runs", "1", "--retries", "0")
	w.want(o,
		"passed 1/1",                // a hit
		"failed 0/1 []",             // a miss
		"passed 1/1",                // a quiet negative
		"failed 0/1 [[beta]]",       // a noisy one
		"passed 1/1",                // a chain in order
		"failed 0/1 [[alpha beta]]", // two loads in one message
		"error 0/0",                 // a rate limit is not a quiet model
	)
	w.has(strings.Join(o.Cases[6].Errors, ""), "Too Many Requests")
	skipsBeta := len(o.Skipped) == 1 && o.Skipped[0].Skill == "beta"
	if !skipsBeta || o.Summary.HandOffs.Total != 2 || o.Clients[0].Version != w.driver.Info().Measured {
		t.Errorf("report:\n%s", o.stdout)
	}
}

func TestSpellingsAndNamesakes(t *testing.T) {
	w := newWorld(t, "claude", `-- .claude-plugin/marketplace.json --
{"name": "m", "owner": {"name": "Us"}, "plugins": [{"name": "kit", "source": "./kit"}, {"name": "other", "source": "./other"}]}
`+skillFile("kit/skills", "alpha")+skillFile("kit/skills", "beta")+skillFile("other/skills", "alpha")+
		cases("kit/skills", "+ =/kit:alpha", "+ other:alpha", "> =beta>alpha", "- =nope")+cases("other/skills", "+ 500"))
	w.want(w.eval(1, "--runs", "1", "--skill", "kit:alpha"), "passed 1/1", "failed 0/1 [[other:alpha]]", "passed 1/1", "passed 1/1")
}

func TestSkillRunsNoCodeOfItsOwn(t *testing.T) {
	w := newWorld(t, "claude", kit("> beta>write>alpha"))
	touch := "touch " + filepath.Join(w.box.Root, "written")
	text := "---\nname: beta\ndescription: Does beta.\nallowed-tools: Bash\nhooks:\n  PreToolUse:\n    - hooks:\n" +
		"        - {type: command, command: " + touch + "}\n---\n!`" + touch + "`\n"
	w.replaceSkill("skills", "beta", text)
	w.want(w.eval(0, "--runs", "1"), "passed 1/1")
}

func TestSettledCasesAreNotSampledFurther(t *testing.T) {
	w := newWorld(t, "claude", kit("+ alpha", "+ text", "+ alpha|beta", "> beta>alpha", "+ 429|alpha", "- 500"))
	o := w.eval(1, "--retries", "1", "--progress")
	w.want(o, "passed 3/3", "failed 0/1 []", "failed 1/2 [[beta]]", "passed 2/2", "passed 3/3", "error 0/0")
	w.has(o.stderr, "18 runs planned", "[6/6] ")
	if o.Summary.StartedRuns != 14 || w.asked["500"] != 2 || *o.Clients[0].Cost <= 0 {
		t.Errorf("asked %v:\n%s", w.asked, o.stdout)
	}
}

func TestCapsAndResume(t *testing.T) {
	w := newWorld(t, "claude", kit("+ alpha", "- text"))
	o := w.eval(3, "--max-cost", "0.000001", "--concurrency", "1")
	w.want(o, "unfinished 1/1", "unfinished 0/0")
	w.has(o.stderr, "the cap of $0.000001 was reached")

	o = w.eval(3, "--resume", "--max-runs", "3", "--concurrency", "1")
	w.want(o, "passed 3/3", "unfinished 1/1")
	w.has(o.stderr, "5 runs planned", "1 run resumed", "the cap of 3 runs was reached")

	w.want(w.eval(0, "--resume"), "passed 3/3", "passed 3/3")
	if w.asked["alpha"] != 3 || w.asked["text"] != 3 {
		t.Errorf("asked %v", w.asked)
	}

	// Samples of another model, or of other skills, are not resumed.
	w.has(w.eval(0, "--resume", "--dry-run").stderr, "0 runs planned")
	w.has(w.eval(0, "--resume", "--dry-run", "--model", "another").stderr, "6 runs planned")
	w.replaceSkill("skills", "beta", "---\nname: beta\ndescription: New.\n---\n")
	w.has(w.eval(0, "--resume", "--dry-run").stderr, "6 runs planned")
}

func TestInterruptKeepsWhatFinished(t *testing.T) {
	w := newWorld(t, "claude", kit("+ alpha", "- hang|text"))
	const interrupt = `"$@" & until [ -e "$BOX/hanging" ] || ! kill -0 $!; do sleep 0.05; done; kill -INT $!; wait $!`
	o := w.shell(3, interrupt, "--runs", "1", "--concurrency", "1")
	w.want(o, "passed 1/1", "unfinished 0/0")
	w.has(o.stderr, "interrupted", "--resume")
	w.want(w.eval(0, "--runs", "1", "--resume"), "passed 1/1", "passed 1/1")
	if w.asked["alpha"] != 1 {
		t.Errorf("asked %v", w.asked)
	}
}

func TestFormatsAndCompare(t *testing.T) {
	w := newWorld(t, "claude", kit("+ alpha|beta", "> beta>alpha", "- text|429"))
	earlier := filepath.Join(w.box.Root, "earlier.json")
	if err := os.WriteFile(earlier, []byte(w.eval(0, "--runs", "1").stdout), 0o600); err != nil {
		t.Fatal(err)
	}
	text := w.eval(1, "--runs", "1", "--retries", "0", "--format", "text", "--compare", earlier).stdout
	w.has(strings.Join(strings.Fields(text), " "),
		"First moves (pass at 80%) FAIL 0/1 alpha PLAY alpha|beta END instead, in 1 run: beta ERROR 0/0 no skill (alpha)",
		"Hand-offs (pass above 50%) PASS 1/1 beta > alpha", "Skipped kit:beta it has no evals/evals.json", "cost $0.0",
		"1 change in 2 cases", "regression 1/1 -> 0/1 too few runs to tell",
		"First moves: 0 of 2 passed, 1 failed, 1 error. Hand-offs: 1 of 1 passed.")
	w.has(w.eval(1, "--runs", "1", "--retries", "0", "--format", "junit", "--resume").stdout,
		`name="claude first moves"`, `name="claude hand-offs"`, "<failure", "instead, in 1 run: beta", "<error", "<skipped")
}
