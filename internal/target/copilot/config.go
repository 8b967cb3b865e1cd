package copilot

import "github.com/plugfest/plugfest/internal/target"

var configWords = target.Config{
	ListsPackages: true,
	Content:       []target.ContentPath{{Kind: "mcp", Path: ".mcp.json"}, {Kind: "hooks", Path: "hooks.json"}},
}
