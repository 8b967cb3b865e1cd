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

func FuzzParse(f *testing.F) {
	for _, text := range []string{"0.3.0", "0.03.0", "1.2", "v1.2.3", "1.2.3\n", "1.2.3-rc.1", "+1.2.3", "1.2.3.4", "1..2", "99999999999999999999.0.0"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if v, err := version.Parse(text); err == nil && (v.String() != text || !v.Accepts(text)) {
			t.Errorf("%q was read as %s", text, v)
		}
	})
}
