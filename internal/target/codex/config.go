package codex

import "github.com/plugfest/plugfest/internal/target"

var configWords = target.Config{
	Formats:       []string{"auto", "package", "legacy"},
	ListsPackages: true,
	Content:       []target.ContentPath{{Kind: "mcp", Path: ".mcp.json"}, {Kind: "mcp", Path: "mcp.json"}},
	Starter:       []string{"entry:", "  category: Productivity", "  policy: { installation: AVAILABLE, authentication: ON_INSTALL }"},
}
