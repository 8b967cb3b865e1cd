// Command plugfest builds, checks and tests agent plugins for every AI client.
package main

import (
	"os"

	"github.com/plugfest/plugfest/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
