//go:build unix

package adapter_test

import (
	"bytes"
	"fmt"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/eval/trace/adapter"
)

// grown repeats a sample's records, with new ids, until it has a size. A sample that is one document stays one.
func grown(sample []byte, size int) []byte {
	lines := bytes.SplitAfter(bytes.TrimSpace(sample), []byte("\n"))
	head, foot, joint := []byte(nil), []byte(nil), []byte("\n")
	if bytes.HasSuffix(lines[0], []byte("[\n")) {
		head, foot, joint, lines = lines[0], lines[len(lines)-1], []byte(",\n"), lines[1:len(lines)-1]
	}
	records := bytes.TrimSpace(bytes.Join(lines, nil))
	var copies [][]byte
	for total := 0; total < size; total += len(copies[len(copies)-1]) {
		copies = append(copies, bytes.ReplaceAll(records, []byte("id-"), fmt.Appendf(nil, "%06d-", len(copies))))
	}
	return bytes.Join([][]byte{head, bytes.Join(copies, joint), foot}, nil)
}

// processorTime includes the collector's threads and, unlike the clock, leaves out other programs.
func processorTime(b *testing.B) time.Duration {
	var used syscall.Rusage
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &used))
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}

// BenchmarkGrowth reads and lays out a 5 MB and a 50 MB trace of each format. The ratio should stay under 12.
func BenchmarkGrowth(b *testing.B) {
	registry := adapter.BuiltIn()
	for _, a := range registry {
		b.Run(a.ID, func(b *testing.B) {
			timed := func(megabytes, times int) (took time.Duration) {
				data := grown(sample(b, a.ID), megabytes<<20)
				for range times {
					runtime.GC()
					start := processorTime(b)
					run, err := registry.Ingest(data, adapter.Options{})
					require.NoError(b, err)
					require.Empty(b, run.View().Skipped)
					took += processorTime(b) - start
				}
				return took / time.Duration(times)
			}
			var small, large time.Duration
			for b.Loop() {
				small, large = small+timed(5, 10), large+timed(50, 1)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(small.Seconds()/float64(b.N), "cpu-s/5MB")
			b.ReportMetric(large.Seconds()/float64(b.N), "cpu-s/50MB")
			b.ReportMetric(float64(large)/float64(small), "ratio")
		})
	}
}
