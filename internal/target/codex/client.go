package codex

import (
	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/target/codex/driver"
)

// Driver returns what works the real client.
func (Target) Driver() client.Driver { return driver.Driver{} }
