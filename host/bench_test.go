package host

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/plugfest/plugfest/host/clowder"
)

// BenchmarkDurableSend sets sends against bare one-row transactions with the
// same driver and settings. They take turns, so both meet the same disk.
func BenchmarkDurableSend(b *testing.B) {
	dir := b.TempDir()
	f := newFixture(b, filepath.Join(dir, "host.db"), Options{})
	plugin, address := f.join("sender", "thread")

	bare := must(sqlite3.Open(filepath.Join(dir, "bare.db")))
	defer bare.Close()
	f.ok(bare.Exec(durability + "; CREATE TABLE bare (id INTEGER PRIMARY KEY, body TEXT)"))
	insert, _, err := bare.Prepare("INSERT INTO bare (body) VALUES (?)")
	f.ok(err)
	defer insert.Close()

	text := strings.Repeat("x", 100)
	var sending, inserting time.Duration
	for i := 0; b.Loop(); i++ {
		start := time.Now()
		must(plugin.Send(b.Context(), draft(address, strconv.Itoa(i), text)))
		sent := time.Now()
		f.ok(insert.BindText(1, text))
		f.ok(insert.Exec())
		sending, inserting = sending+sent.Sub(start), inserting+time.Since(sent)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(b.N)/sending.Seconds(), "sends/s")
	b.ReportMetric(float64(b.N)/inserting.Seconds(), "inserts/s")
	b.ReportMetric(inserting.Seconds()/sending.Seconds(), "sends/insert")
}

// BenchmarkRead reads 32 events, at places spread over a thread of each size.
func BenchmarkRead(b *testing.B) {
	const readers = 200
	for _, size := range []int{10_000, 1_000_000} {
		b.Run(fmt.Sprint(size, "-messages"), func(b *testing.B) {
			f := newFixture(b, filepath.Join(b.TempDir(), "host.db"), Options{})
			plugin, address := f.join("sender", "thread")
			var subscriptions []string
			for reader := range readers {
				subscriptions = append(subscriptions, f.subscribe(f.join("sender", "thread")))
				// The code of Send, but many to a transaction.
				f.ok(f.store.update(b.Context(), func(t *tx) error {
					for i := range size / readers {
						must(plugin.send(t, draft(address, fmt.Sprintf("%04d-%06d", reader, i), "a message of ordinary length")))
					}
					return nil
				}))
			}
			for i := 0; b.Loop(); i++ {
				if got := f.read(plugin, subscriptions[i%readers]); len(got.Events) != clowder.MaxReadEvents {
					b.Fatalf("read %d events", len(got.Events))
				}
			}
		})
	}
}
