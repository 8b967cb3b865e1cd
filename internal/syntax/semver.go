package syntax

import (
	"strconv"
	"strings"

	"golang.org/x/mod/semver"
)

// InRange reports whether a version is in an npm-style range such as "^1.2 || >=3.0.0 <4".
// known is false if either cannot be read.
func InRange(version, versions string) (inRange, known bool) {
	version = "v" + strings.TrimPrefix(version, "v")
	if !semver.IsValid(version) {
		return false, false
	}
	for alternative := range strings.SplitSeq(versions, "||") {
		if low, high, isSpan := strings.Cut(alternative, " - "); isSpan {
			alternative = ">=" + strings.TrimSpace(low) + " <=" + strings.TrimSpace(high)
		}
		all := true
		alternative = strings.NewReplacer("= ", "=", "> ", ">", "< ", "<", "^ ", "^", "~ ", "~").Replace(alternative)
		for comparator := range strings.FieldsSeq(alternative) {
			holds, ok := compareVersion(version, comparator)
			if !ok {
				return false, false
			}
			all = all && holds
		}
		inRange = inRange || all
	}
	return inRange, true
}

func compareVersion(version, comparator string) (holds, ok bool) {
	bound := strings.TrimLeft(comparator, "<>=^~")
	operator := comparator[:len(comparator)-len(bound)]
	bound, _, _ = strings.Cut(bound, "+") // what follows names a build, and does not count
	bound = strings.TrimRight(strings.TrimPrefix(bound, "v"), "xX*.")
	if bound == "" {
		return true, true
	}
	low := "v" + bound
	if !semver.IsValid(low) {
		return false, false
	}
	core, _, _ := strings.Cut(bound, "-")
	parts := strings.Split(core, ".")
	// The range ends where the last part that it fixes goes up by one.
	fixed := len(parts) - 1
	switch operator {
	case "^":
		for fixed = 0; fixed < len(parts)-1 && parts[fixed] == "0"; {
			fixed++
		}
	case "~":
		fixed = min(fixed, 1)
	}
	n, _ := strconv.Atoi(parts[fixed]) // IsValid has seen the digits
	high := "v" + strings.Join(append(parts[:fixed:fixed], strconv.Itoa(n+1)), ".")
	atLeast, below := semver.Compare(version, low) >= 0, semver.Compare(version, high) < 0
	switch operator {
	case ">=":
		return atLeast, true
	case ">":
		return !below, true
	case "<":
		return !atLeast, true
	case "<=":
		return below, true
	}
	return atLeast && below, true
}
