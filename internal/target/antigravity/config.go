package antigravity

import "github.com/plugfest/plugfest/internal/target"

var configWords = target.Config{
	Content: []target.ContentPath{{Kind: "mcp", Path: "mcp_config.json"}, {Kind: "hooks", Path: "hooks.json"}},
}
