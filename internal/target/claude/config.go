package claude

import "github.com/plugfest/plugfest/internal/target"

var configWords = target.Config{
	Content:       []target.ContentPath{{Kind: "mcp", Path: ".mcp.json"}, {Kind: "lsp", Path: ".lsp.json"}},
	ReservedWords: []string{"claude", "anthropic", "anthropics"},
}
