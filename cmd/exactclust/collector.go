package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// Go collects whenever a small heap doubles, which costs a short search a
	// tenth of its time. This much garbage may gather between collections instead.
	spareHeap = 32 << 20
	// leastHeap is the heap that Go assumes before its first collection.
	leastHeap = 4 << 20
)

// Large heaps are mostly numbers, which cost the collector nothing, so they need little headroom.
const leastPercent = 25

// paceCollector sets the collector's pace for a live heap of the given size, and
// again after each collection. A user's GOGC overrides it.
func paceCollector(live uint64) {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(int(max(leastPercent, 100*spareHeap/max(live, leastHeap))))
	runtime.AddCleanup(new(*byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		paceCollector(sample[0].Value.Uint64())
	}, struct{}{})
}
