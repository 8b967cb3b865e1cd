// Package version holds the numbering policy of a wire contract: which bump a
// change earns, and which versions can talk to each other.
package version

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// Version is three numbers. A contract has no pre-release or build suffix,
// since a peer could not tell what either means for compatibility.
type Version struct {
	Major, Minor, Patch uint64
}

// Parse reads MAJOR.MINOR.PATCH, in ASCII digits with no leading zeros.
func Parse(text string) (Version, error) {
	if parts, ok := split(text); ok {
		major, err1 := strconv.ParseUint(parts[0], 10, 63)
		minor, err2 := strconv.ParseUint(parts[1], 10, 63)
		patch, err3 := strconv.ParseUint(parts[2], 10, 63)
		if cmp.Or(err1, err2, err3) == nil {
			return Version{major, minor, patch}, nil
		}
	}
	return Version{}, fmt.Errorf("%q is not a version: want three numbers without leading zeros, such as 0.3.0", text)
}

func split(text string) ([]string, bool) {
	parts := strings.SplitN(text, ".", 4)
	for _, part := range parts {
		if part == "" || strings.Trim(part, "0123456789") != "" || len(part) > 1 && part[0] == '0' {
			return nil, false
		}
	}
	return parts, len(parts) == 3
}

func (v Version) String() string {
	return fmt.Sprintf("%d.%d.%d", v.Major, v.Minor, v.Patch)
}

// Compare orders two versions like [cmp.Compare].
func (v Version) Compare(other Version) int {
	return cmp.Or(cmp.Compare(v.Major, other.Major), cmp.Compare(v.Minor, other.Minor), cmp.Compare(v.Patch, other.Patch))
}

// Series is the part that compatible versions share: "0.3" under 0.x, "2" after.
func (v Version) Series() string {
	if v.Major == 0 {
		return fmt.Sprintf("0.%d", v.Minor)
	}
	return strconv.FormatUint(v.Major, 10)
}

// Accepts is the gate: it reports whether a reader built for v may decode a
// message that carries the version wire.
func (v Version) Accepts(wire string) bool {
	_, ok := split(wire)
	return ok && strings.HasPrefix(wire, v.Series()+".")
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

// Next returns the least version that makes the bump.
func (v Version) Next(bump Bump) Version {
	switch bump {
	case Major:
		return Version{Major: v.Major + 1}
	case Minor:
		return Version{Major: v.Major, Minor: v.Minor + 1}
	case Patch:
		return Version{v.Major, v.Minor, v.Patch + 1}
	default:
		return v
	}
}
