// The twin of loop_bench.c.
package cost

import (
	"testing"
	"time"
)

func BenchmarkEmpty(b *testing.B) {
	for b.Loop() {
	}
}

func BenchmarkPause(b *testing.B) {
	began := time.Now()
	for b.Loop() {
		b.StopTimer()
		b.StartTimer()
	}
	b.ReportMetric(float64(time.Since(began))/float64(b.N), "real-ns/op")
}
