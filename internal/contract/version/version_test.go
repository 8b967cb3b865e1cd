package version_test

import (
	"testing"

	"github.com/plugfest/plugfest/internal/contract/version"
)

func TestPolicy(t *testing.T) {
	for _, c := range []struct{ from, compatible, breaking string }{
		{"0.0.0", "0.0.1", "0.1.0"}, {"0.2.9", "0.2.10", "0.3.0"}, {"1.0.0", "1.1.0", "2.0.0"}, {"9.4.2", "9.5.0", "10.0.0"},
	} {
		from, err := version.Parse(c.from)
		if err != nil {
			t.Fatal(err)
		}
		for impact, want := range map[version.Impact]string{version.Nothing: c.from, version.Compatible: c.compatible, version.Breaking: c.breaking} {
			if got := from.Next(from.Earns(impact)).String(); got != want {
				t.Errorf("impact %d on %s: got %s, want %s", impact, from, got, want)
			}
			if from.Accepts(want) != (impact != version.Breaking) {
				t.Errorf("the gate of %s disagrees with the bump to %s", from, want)
			}
		}
	}
}

func TestPrereleasesAndDates(t *testing.T) {
	parse := func(text string) version.Version {
		v, err := version.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
	for _, c := range []struct {
		from                  string
		impact                version.Impact
		least, passes, tooLow string
	}{
		{"1.2.0", version.Breaking, "2.0.0", "2.0.0-rc.1", "1.3.0-rc.1"},
		{"1.2.0", version.Nothing, "1.2.0", "1.2.0+build.5", "1.2.0-rc.1"},
		{"2.0.0-rc.9", version.Breaking, "2.0.0-rc.10", "2.0.0", "2.0.0-rc.9+again"},
		{"1.3.0-rc.1", version.Compatible, "1.3.0-rc.2", "1.3.0", "1.3.0-beta.7"},
		{"1.3.0-rc.1", version.Breaking, "2.0.0", "2.0.0-0", "1.3.0"},
		{"0.1.0-beta", version.Breaking, "0.1.0-beta.1", "0.1.0-beta.11", "0.1.0-alpha"},
		{"2025-12-31", version.Compatible, "2026-01-01", "2026-01-01-draft", "2025-12-31"},
		{"2025-06-18", version.Breaking, "2025-06-19", "2025-11-25", "2025-03-26"},
		{"2025-06-18-draft", version.Breaking, "2025-06-18-draft.1", "2025-06-18", "2025-06-17"},
	} {
		from := parse(c.from)
		bump := from.Earns(c.impact)
		if least := from.Next(bump); least.String() != c.least || !from.Allows(least, bump) {
			t.Errorf("%+v: the least is %s", c, least)
		}
		if !from.Allows(parse(c.passes), bump) || from.Allows(parse(c.tooLow), bump) {
			t.Errorf("%+v: a wrong verdict", c)
		}
	}
	if parse("2025-06-18").Accepts("2025-06-19") || parse("2025-06-18").Accepts("2025.6.18") || parse("1.0.0-rc.1").Accepts("1.0.0-rc.2") {
		t.Error("the gate took a date or a prerelease that is not its own")
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range []string{"0.3.0", "0.03.0", "1.2", "v1.2.3", "1.2.3\n", "1.2.3-rc.1", "2025-06-18", "2025-02-30", "2025-06-181", "+1.2.3", "1.2.3.4", "1..2", "99999999999999999999.0.0"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if v, err := version.Parse(text); err == nil && (v.String() != text || !v.Accepts(text)) {
			t.Errorf("%q was read as %s", text, v)
		}
	})
}
