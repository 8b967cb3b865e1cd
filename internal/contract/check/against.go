package check

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
)

const deepen = "this clone is shallow: run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`"

// base is the commit that --against stands for.
type base struct {
	revision string // empty if there is none
	// doubt says why there is none, or why it may be the wrong commit.
	doubt error
}

// findBase returns the commit where the work parted from a branch, since what the branch
// has gained after that is no part of the change. A tag or a commit stands for itself.
func findBase(ctx context.Context, dir, against string) base {
	git := func(args ...string) string {
		command := exec.CommandContext(ctx, "git", args...)
		command.Dir = dir
		out, err := command.Output()
		if err != nil {
			return ""
		}
		return strings.TrimSpace(string(out))
	}
	shallow := git("rev-parse", "--is-shallow-repository") == "true"
	tip := git("rev-parse", "--quiet", "--verify", "--end-of-options", against+"^{commit}")
	if tip == "" && shallow {
		const missing = "no baseline: git does not have %s, and %s. A clone of one branch must fetch the other too"
		return base{doubt: fmt.Errorf(missing, against, deepen)}
	}
	// A revision that git does not know is reported when the schema is read from it.
	name := git("rev-parse", "--quiet", "--verify", "--symbolic-full-name", "--end-of-options", against)
	if !strings.HasPrefix(name, "refs/heads/") && !strings.HasPrefix(name, "refs/remotes/") {
		return base{revision: against}
	}

	fork := git("merge-base", tip, "HEAD")
	// The commit that CI makes for a pull request names the branch as its parent, even where the history is cut off.
	header, _, _ := strings.Cut(git("cat-file", "commit", "HEAD"), "\n\n")
	switch {
	case fork == tip || strings.Contains(header, "\nparent "+tip):
		return base{revision: against}
	case fork != "":
		return base{revision: git("rev-parse", "--short", fork)}
	case shallow:
		return base{against, fmt.Errorf("compared with the tip of %s, because the merge base cannot be found; %s", against, deepen)}
	default:
		return base{revision: against} // the histories have nothing in common
	}
}
