//go:build unix

// Stress solves random problems by every method, and checks the answers against
// brute force, each other and the proof checker.
//
//	go run ./bench/stress -for 1h -seed 1
//
// Each problem has its own seed, counted up from -seed. To replay one, give its
// seed with -for 0 -v. The exit status is 1 if a fault was found.
package main

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"
)

func main() {
	duration := flag.Duration("for", time.Minute, "how long to go on drawing problems")
	first := flag.Int("seed", 1, "the first problem's seed")
	budget := flag.Duration("budget", 150*time.Millisecond, "processor time for each solve")
	verbose := flag.Bool("v", false, "print each problem and result")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	began, seed, counts := time.Now(), *first, map[string]int{}
	for ; seed == *first || time.Since(began) < *duration && ctx.Err() == nil; seed++ {
		fmt.Fprintf(os.Stderr, "seed %d\r", seed) // so that a crash names it
		t := trial{seed: seed, budget: *budget, verbose: *verbose, counts: counts}
		t.run()
	}
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		fmt.Printf("%8d  %s\n", counts[kind], kind)
	}
	fmt.Printf("%d problems in %.1f minutes, %.1f of processor time: %d faults\n",
		seed-*first, time.Since(began).Minutes(), processorTime().Minutes(), counts[faults])
	if counts[faults] > 0 {
		os.Exit(1)
	}
}
