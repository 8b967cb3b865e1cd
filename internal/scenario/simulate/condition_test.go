package simulate

import "testing"

// Claude Code 2.1.358 gave each of these verdicts.
func TestConditionOnACommand(t *testing.T) {
	for line, want := range map[string]bool{
		"cat <<'EOF'\ntouch a\nEOF":               false,
		"echo \"$(cat <<'EOF'\ntouch a\nEOF\n)\"": false,
		"for i in touch a; do echo n; done":       false,
		"echo hi # then; touch a":                 false,
		"sudo -u root echo touch a":               false,
		"echo $(echo touch)":                      false,
		"eval touch a":                            false,

		"sudo -u root touch a":               true,
		"/usr/bin/env touch a":               true,
		"flock l touch a":                    true,
		"A=$(touch a)":                       true,
		"for i in $(touch a); do echo; done": true,
		"cat <<'EOF' | wc\nx\nEOF":           true,
		"(echo $FOO)":                        true,
		"f() { echo n; }; f":                 true,
		"$FOO a":                             true,
	} {
		if got := runsCommand("touch *", line); got != want {
			t.Errorf("%q: got %v", line, got)
		}
	}
}

func TestTheCommandThatEndsALine(t *testing.T) {
	for line, want := range map[string]bool{
		"A=1 grep z a > out": true, "false && grep z a # c": true, "git -c a.b=c diff": true, "grep $(echo z) a": true,
		"(grep z a)": false, "! grep a a": false, "time grep z a": false, "A=$(grep z a)": false, "git log diff": false,
	} {
		if got := endsInOneOf(line, []string{"grep", "git diff"}); got != want {
			t.Errorf("%q: got %v", line, got)
		}
	}
}
