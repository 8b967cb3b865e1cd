//go:build !unix

package child

import (
	"os"
	"os/exec"
)

func isolate(*exec.Cmd) {}

// kill ends the process, which may be gone already. Its children are not reached.
func kill(process *os.Process) { _ = process.Kill() }

// tether does nothing here. The process sees its input close when this program ends.
func tether(*os.Process) (release func()) { return func() {} }
