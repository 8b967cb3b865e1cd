//go:build unix

package child

import (
	"os"
	"os/exec"
	"syscall"
)

func isolate(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// watchdogScript waits for the end of its input, and then kills its own process group.
const watchdogScript = `trap '' HUP INT TERM; read -r _; kill -s KILL 0`

// tether makes the process's group end with this program, however that ends. It
// adds a shell to the group, whose input only this program holds open: the
// kernel closes it even after a panic or SIGKILL. Call release once the group is dead.
func tether(process *os.Process) (release func()) {
	watchdog := exec.Command("/bin/sh", "-c", watchdogScript)
	watchdog.Env = []string{}
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: process.Pid}
	lifeline, err := watchdog.StdinPipe()
	if err != nil || watchdog.Start() != nil {
		return func() {} // on a system without a shell, only an orderly exit ends the group
	}
	return func() {
		_ = lifeline.Close()
		_ = watchdog.Wait() // it was killed with the group
	}
}

// kill ends the process and its group. Either may be gone already.
func kill(process *os.Process) {
	_ = syscall.Kill(-process.Pid, syscall.SIGKILL)
	_ = process.Kill()
}
