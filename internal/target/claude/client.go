package claude

import (
	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/target/claude/driver"
)

// Driver returns what works the real client.
func (Target) Driver() client.Driver { return driver.Driver{Frontmatter: frontmatter} }
