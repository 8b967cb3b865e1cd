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

// BenchmarkRead reads 32 events from a thread of ten thousand messages and
// from one of a million, in turn, at places spread over each.
func BenchmarkRead(b *testing.B) {
	readSmall, readLarge := filledThread(b, 10_000), filledThread(b, 1_000_000)
	var small, large time.Duration
	for i := 0; b.Loop(); i++ {
		small, large = small+readSmall(i), large+readLarge(i)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(small.Nanoseconds())/float64(b.N), "ns/read-at-10k")
	b.ReportMetric(float64(large.Nanoseconds())/float64(b.N), "ns/read-at-1M")
	b.ReportMetric(large.Seconds()/small.Seconds(), "1M/10k")
}

// filledThread returns a function that times the ith read of a thread of the given size.
func filledThread(b *testing.B, size int) func(i int) time.Duration {
	const readers = 200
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
	return func(i int) time.Duration {
		start := time.Now()
		if got := f.read(plugin, subscriptions[i%readers]); len(got.Events) != clowder.MaxReadEvents {
			b.Fatalf("read %d events", len(got.Events))
		}
		return time.Since(start)
	}
}
