package codex

import (
	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/target/codex/driver"
)

// Driver implements target.Drivable.
func (Target) Driver() client.Driver { return driver.Driver{} }
