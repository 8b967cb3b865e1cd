package bump

import (
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/mod/semver"
)

// A Step is major, minor, patch, or a whole version.
type Step string

// The steps that start from the present version.
const (
	Major Step = "major"
	Minor Step = "minor"
	Patch Step = "patch"
)

// ParseStep checks what the user typed. A version may start with v, as its tag does.
func ParseStep(text string) (Step, error) {
	if Step(text).isRelative() {
		return Step(text), nil
	}
	if !isVersion(text) {
		return "", fmt.Errorf("%q is not major, minor, patch or a version such as 1.2.3", text)
	}
	return Step(strings.TrimPrefix(text, "v")), nil
}

func (s Step) isRelative() bool { return s == Major || s == Minor || s == Patch }

// from returns the version that a relative step leads to. As in npm, a prerelease
// of the version that the step would release becomes that version: patch turns 1.2.0-rc.1 into 1.2.0.
func (s Step) from(version string) (string, error) {
	if !isVersion(version) {
		return "", fmt.Errorf("%q is not a version such as 1.2.3, so it has no next %s", version, s)
	}
	prerelease := semver.Prerelease(tagged(version))
	core := strings.TrimSuffix(semver.Canonical(tagged(version)), prerelease)
	var numbers [3]int
	for i, text := range strings.Split(strings.TrimPrefix(core, "v"), ".") {
		number, err := strconv.ParseInt(text, 10, 62)
		if err != nil {
			return "", fmt.Errorf("the numbers of %s are too large to raise", version)
		}
		numbers[i] = int(number)
	}
	place := map[Step]int{Major: 0, Minor: 1, Patch: 2}[s]
	released := numbers
	clear(released[place+1:])
	if prerelease == "" || released != numbers {
		released[place]++
	}
	return fmt.Sprintf("%d.%d.%d", released[0], released[1], released[2]), nil
}

// isVersion reports whether a text is a semantic version with all three numbers.
func isVersion(text string) bool {
	version := tagged(text)
	return semver.IsValid(version) && semver.Canonical(version) == strings.TrimSuffix(version, semver.Build(version))
}

// tagged spells a version as package semver wants it.
func tagged(version string) string { return "v" + strings.TrimPrefix(version, "v") }
