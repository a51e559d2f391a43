//go:build unix

package main

import (
	"context"
	"runtime/debug"
	"syscall"
	"time"
)

// A call that works on for this long after it was told to stop has hung.
const hung = 30 * time.Second

// processorTime is the measure of every limit here, so that a busy machine changes no verdict.
func processorTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// within cancels a call once it has spent a budget, and returns what it spent after that.
func within(budget time.Duration, call func(context.Context)) (overrun time.Duration) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	end, returned, watched := processorTime()+budget, make(chan struct{}), make(chan struct{})
	go func() {
		defer close(watched)
		for tick := time.Tick(10 * time.Millisecond); ; {
			select {
			case <-returned:
				return
			case <-tick:
			}
			if now := processorTime(); now > end && ctx.Err() == nil {
				end = now
				cancel()
			} else if now > end+hung {
				debug.SetTraceback("all")
				panic("a cancelled call has not returned")
			}
		}
	}()
	func() {
		defer func() { close(returned); <-watched }()
		call(ctx)
	}()
	if ctx.Err() == nil {
		return 0
	}
	return processorTime() - end
}
