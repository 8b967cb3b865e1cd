//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/plugfest/plugfest/internal/dev/testenv"
)

const lingeringManifest = `{"pluginId": "example.x", "version": "1.0.0", "contractVersion": "0.1.0", "name": "X",
"features": [{"id": "x", "name": "X", "resources": [], "capabilities": ["onMessage"]}],
"runtime": {"transport": "stdio", "entrypoint": "p.mjs"}}`

// The plugin and a child of it hold a pipe open for a minute, whatever becomes of their input.
const lingeringPlugin = `import fs from "node:fs"; import {spawn} from "node:child_process";
const alive = fs.openSync("../alive", "w");
spawn(process.execPath, ["-e", "setTimeout(() => {}, 60000)"], {stdio: ["ignore", alive, "ignore"]});
setTimeout(() => {}, 60000);
console.error("lingering");
`

func TestThePluginEndsWithItsHost(t *testing.T) {
	testenv.Tool(t, "node")
	for _, signal := range []syscall.Signal{syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			writeFiles(t, dir, map[string]string{"p/manifest.json": lingeringManifest, "p/p.mjs": lingeringPlugin})
			must(t, syscall.Mkfifo(filepath.Join(dir, "alive"), 0o600))
			alive, err := os.OpenFile(filepath.Join(dir, "alive"), os.O_RDONLY|syscall.O_NONBLOCK, 0)
			must(t, err)
			defer alive.Close()
			host := asProgram(t, dir, "host", "run", "p")
			transcript, err := host.StdoutPipe()
			must(t, err)
			must(t, host.Start())
			lines := bufio.NewScanner(transcript)
			for !strings.Contains(lines.Text(), "lingering") {
				if !lines.Scan() {
					t.Fatal("the plugin did not start")
				}
			}

			must(t, host.Process.Signal(signal))
			_ = host.Wait() // any exit will do
			must(t, alive.SetReadDeadline(time.Now().Add(20*time.Second)))
			if _, err := io.ReadAll(alive); err != nil {
				t.Errorf("the plugin or its child outlived the host: %v", err)
			}
		})
	}
}
