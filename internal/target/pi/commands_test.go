package pi

import "testing"

func TestNeutralPlaceholders(t *testing.T) {
	for written, want := range map[string]string{
		"$1 and $2 of $@":       "$ARGUMENTS[0] and $ARGUMENTS[1] of $ARGUMENTS",
		"${1:-main}, ${@:2}":    "$ARGUMENTS[0] (by default main), $ARGUMENTS (from word 2 on)",
		"$HOME, ${PLUGIN_ROOT}": "$HOME, ${PLUGIN_ROOT}",
	} {
		if got := withNeutralPlaceholders(written); got != want {
			t.Errorf("%q is read as %q, want %q", written, got, want)
		}
	}
}

func FuzzEscapedTextComesBack(f *testing.F) {
	for _, text := range []string{
		`awk '{print $1}' "$@"`, "It costs $5.00, or $$10.", "${1:-${2:-$3}}", "${0:-$}1", "${@:2:1} $ARGUMENTS", "${1:- is open, $2",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := withNeutralPlaceholders(escapePlaceholders(text)); got != text {
			t.Errorf("%q comes back as %q", text, got)
		}
	})
}
