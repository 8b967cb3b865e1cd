package gemini

import "github.com/plugfest/plugfest/internal/target"

var configWords = target.Config{
	Content: []target.ContentPath{{Kind: "policies", Path: "policies"}, {Kind: "themes", Path: "themes"}},
}
