package tree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// gitPatience ends a git that hangs, as it does on a pipe named .gitignore.
const gitPatience = time.Minute

// workTreeTop returns the top of the git work tree that holds dir, or "".
func workTreeTop(dir string) string {
	for !holdsRepository(dir) {
		if filepath.Dir(dir) == dir {
			return ""
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// holdsRepository is also true of a damaged repository, so that git gets to say what is wrong.
func holdsRepository(dir string) bool {
	marker := filepath.Join(dir, ".git")
	info, err := os.Stat(marker)
	if err != nil {
		return false
	}
	return !info.IsDir() || exists(filepath.Join(marker, "HEAD")) || exists(filepath.Join(marker, "index"))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, os.ErrNotExist)
}

// errNoMatch is exit code 1, with which git config and git check-ignore say no.
var errNoMatch = errors.New("git found no match")

// git runs a command that only reads, in the repository that holds dir.
func git(dir string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), gitPatience)
	defer cancel()
	// A repository's own configuration could name a monitor program for git to start.
	command := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	command.Dir = dir
	command.Env = append(slices.DeleteFunc(os.Environ(), redirectsGit), "GIT_DISCOVERY_ACROSS_FILESYSTEM=1")
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr

	err := command.Run()
	complaint, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
	switch {
	case err == nil:
		return stdout.String(), nil
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("git is not installed, or not on PATH")
	case ctx.Err() != nil:
		return "", fmt.Errorf("git gave no answer in %v", gitPatience)
	case complaint != "":
		return "", fmt.Errorf("git says: %s", strings.TrimPrefix(complaint, "fatal: "))
	case command.ProcessState.ExitCode() == 1:
		return "", errNoMatch
	}
	return "", fmt.Errorf("git failed: %w", err)
}

// redirectsGit picks the variables that git sets for its hooks. They describe
// the hook's repository, which need not be the one that we ask about.
func redirectsGit(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	switch name {
	case "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY",
		"GIT_PREFIX", "GIT_LITERAL_PATHSPECS":
		return true
	}
	return false
}

// records splits the output of a git command that was given -z.
func records(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}
