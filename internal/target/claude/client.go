package claude

import (
	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/target/claude/driver"
)

// Driver implements target.Drivable.
func (Target) Driver() client.Driver { return driver.Driver{Frontmatter: frontmatter} }
