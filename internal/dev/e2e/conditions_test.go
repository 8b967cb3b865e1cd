package e2e

import "testing"

func TestHooksRunForTheSameCallsAsInClaude(t *testing.T) {
	t.Parallel()
	dir := unpack(t, "conditions")
	// Qwen Code has an event of its own for a command that fails, which Codex lacks.
	playAndSimulate(t, 0, dir, nil, pinned(t, "claude", "codex", "qwen")...)
}
