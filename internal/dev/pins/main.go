// Pins prints a line "TARGET PACKAGE@VERSION" for each client that can be run, so that .ci/run can install it.
package main

import (
	"fmt"
	"os"

	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
)

func main() {
	for _, t := range all.Targets() {
		if drivable, ok := t.(target.Drivable); ok {
			info := drivable.Driver().Info()
			fmt.Fprintf(os.Stdout, "%s %s@%s\n", info.Name, info.Package, info.Measured)
		}
	}
}
