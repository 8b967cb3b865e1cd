package cursor

import "github.com/plugfest/plugfest/internal/target"

var configWords = target.Config{
	Content: []target.ContentPath{{Kind: "mcp", Path: "mcp.json"}},
}
