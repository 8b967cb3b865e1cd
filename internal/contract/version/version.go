// Package version holds the numbering policy of a wire contract: which bump a
// change earns, and which versions can talk to each other.
package version

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"golang.org/x/mod/semver"
)

// Version is a semantic version, or a date. Either may be a prerelease.
type Version struct {
	Major, Minor, Patch uint64 // of a date: the year, the month and the day
	isDate              bool
	suffix              string // the prerelease and the build, with their "-" and "+"
}

// Parse reads MAJOR.MINOR.PATCH or YYYY-MM-DD, and any suffix that SemVer allows.
func Parse(text string) (Version, error) {
	v, ok := parseDate(text)
	if !ok {
		v, ok = parseNumbers(text)
	}
	if !ok || !semver.IsValid(v.semver()) {
		return Version{}, fmt.Errorf("%q is not a version: %s", text, Wanted)
	}
	return v, nil
}

// Wanted says what a version looks like.
const Wanted = "want three numbers without leading zeros, such as 0.3.0 or 1.0.0-rc.1, or a date such as 2025-06-18"

func parseDate(text string) (Version, bool) {
	end := min(len(text), len(time.DateOnly))
	day, err := time.Parse(time.DateOnly, text[:end])
	v := onDate(day)
	v.suffix = text[end:]
	return v, err == nil && (v.suffix == "" || strings.ContainsAny(v.suffix[:1], "-+"))
}

func onDate(day time.Time) Version {
	return Version{Major: uint64(day.Year()), Minor: uint64(day.Month()), Patch: uint64(day.Day()), isDate: true}
}

func parseNumbers(text string) (Version, bool) {
	end := strings.IndexAny(text+"-", "-+")
	parts, ok := threeNumbers(text[:end])
	if !ok {
		return Version{}, false
	}
	major, err1 := strconv.ParseUint(parts[0], 10, 63)
	minor, err2 := strconv.ParseUint(parts[1], 10, 63)
	patch, err3 := strconv.ParseUint(parts[2], 10, 63)
	return Version{Major: major, Minor: minor, Patch: patch, suffix: text[end:]}, cmp.Or(err1, err2, err3) == nil
}

// threeNumbers cuts text at its dots, and reports whether that gives three numbers without leading zeros.
func threeNumbers(text string) ([]string, bool) {
	parts := strings.SplitN(text, ".", 4)
	for _, part := range parts {
		if part == "" || strings.Trim(part, "0123456789") != "" || len(part) > 1 && part[0] == '0' {
			return nil, false
		}
	}
	return parts, len(parts) == 3
}

func (v Version) String() string {
	if v.isDate {
		return fmt.Sprintf("%04d-%02d-%02d%s", v.Major, v.Minor, v.Patch, v.suffix)
	}
	return v.semver()[1:]
}

func (v Version) semver() string {
	return fmt.Sprintf("v%d.%d.%d%s", v.Major, v.Minor, v.Patch, v.suffix)
}

// Compare orders two versions like [cmp.Compare]. A prerelease comes before its release, and a build does not count.
func (v Version) Compare(other Version) int { return semver.Compare(v.semver(), other.semver()) }

// Series is the part that compatible versions share: "0.3" under 0.x, "2" after, and all of a date.
func (v Version) Series() string {
	switch {
	case v.isDate:
		return fmt.Sprintf("%04d.%02d.%02d", v.Major, v.Minor, v.Patch)
	case v.Major == 0:
		return fmt.Sprintf("0.%d", v.Minor)
	default:
		return strconv.FormatUint(v.Major, 10)
	}
}

// Accepts is the gate: it reports whether a reader built for v may decode a message that carries
// the version wire. A date or a prerelease promises nothing, so only its own reader accepts one.
func (v Version) Accepts(wire string) bool {
	_, isRelease := threeNumbers(wire)
	return isRelease && strings.HasPrefix(wire, v.Series()+".") || wire == v.String()
}

// Bump names the number that a change must raise.
type Bump string

// The bumps, from least to most.
const (
	None  Bump = "none"
	Patch Bump = "patch"
	Minor Bump = "minor"
	Major Bump = "major"
)

// Impact is what a change does to a peer built before it.
type Impact int

// The impacts, from least to most.
const (
	Nothing Impact = iota
	Compatible
	Breaking
)

// Earns returns the bump that a change to v earns. Under 0.x the minor number
// is the one that breaks, so everything moves one place to the right.
func (v Version) Earns(impact Impact) Bump {
	if v.Major == 0 {
		return [...]Bump{None, Patch, Minor}[impact]
	}
	return [...]Bump{None, Minor, Major}[impact]
}

// Next returns the version to move to for a bump. It is the least that [Version.Allows], prereleases aside.
func (v Version) Next(bump Bump) Version {
	switch {
	case bump == None:
		return v
	case v.hasRoom(bump):
		return v.nextPrerelease()
	case v.isDate:
		return onDate(time.Date(int(v.Major), time.Month(v.Minor), int(v.Patch)+1, 0, 0, 0, 0, time.UTC))
	case bump == Major:
		return Version{Major: v.Major + 1}
	case bump == Minor:
		return Version{Major: v.Major, Minor: v.Minor + 1}
	default:
		return Version{Major: v.Major, Minor: v.Minor, Patch: v.Patch + 1}
	}
}

// Allows reports whether going from v to next makes the bump. A prerelease of a version that would, does.
func (v Version) Allows(next Version, bump Bump) bool {
	switch {
	case bump == None:
		return next.Compare(v) >= 0
	case v.hasRoom(bump):
		return next.Compare(v) > 0
	default:
		next.suffix = ""
		return next.Compare(v.Next(bump)) >= 0
	}
}

// hasRoom reports whether v is a prerelease of a version that makes the bump already:
// 2.0.0-rc.1 has room for a major change, and 2.1.0-rc.1 for a minor one.
func (v Version) hasRoom(bump Bump) bool {
	if semver.Prerelease(v.semver()) == "" {
		return false
	}
	return v.isDate || bump == Patch || v.Patch == 0 && (bump == Minor || v.Minor == 0)
}

// nextPrerelease counts up the number that ends a prerelease, or adds one.
func (v Version) nextPrerelease() Version {
	parts := strings.Split(semver.Prerelease(v.semver())[1:], ".")
	last := len(parts) - 1
	if n, err := strconv.ParseUint(parts[last], 10, 63); err == nil {
		parts[last] = strconv.FormatUint(n+1, 10)
	} else {
		parts = append(parts, "1")
	}
	v.suffix = "-" + strings.Join(parts, ".")
	return v
}
