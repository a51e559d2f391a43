// Command ckmeans times the line method against Ckmeans.1d.dp on the same values,
// and checks that their costs agree. It needs Rscript with that package:
//
//	micromamba create -n r -c conda-forge r-ckmeans.1d.dp
//	micromamba run -n r go run ./bench/peers/ckmeans
package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"time"

	"github.com/exactclust/exactclust"
)

// script reads the values from standard input, and prints the least time and the cost.
const script = `library(Ckmeans.1d.dp)
input <- file("stdin", "rb")
x <- readBin(input, "double", %d, endian = "little")
seconds <- Inf
for (run in 1:%d) seconds <- min(seconds, system.time(fit <- Ckmeans.1d.dp(x, %d))[["elapsed"]])
cat(seconds, sprintf("%%.17g", fit$tot.withinss))`

func main() {
	n := flag.Int("n", 1_000_000, "number of values, drawn from a normal distribution")
	runs := flag.Int("runs", 3, "runs of each, of which the quickest counts")
	flag.Parse()
	random := rand.New(rand.NewPCG(1, 2))
	values, points := make([]float64, *n), make([][]float64, *n)
	for i := range values {
		values[i], points[i] = random.NormFloat64(), values[i:i+1]
	}
	fmt.Println("| k | exactclust | Ckmeans.1d.dp | speed-up | costs differ by |\n|---|---|---|---|---|")
	for _, k := range []int{5, 50} {
		seconds, cost := timeOurs(points, k, *runs)
		peerSeconds, peerCost := timePeer(values, k, *runs)
		difference := math.Abs(cost-peerCost) / cost
		fmt.Printf("| %d | %.3f s | %.3f s | %.1f× | %.0e |\n", k, seconds, peerSeconds, peerSeconds/seconds, difference)
		if difference > exactclust.DefaultGap {
			log.Fatalf("the costs disagree: %v and %v", cost, peerCost)
		}
	}
}

func timeOurs(points [][]float64, k, runs int) (seconds, cost float64) {
	seconds = math.Inf(1)
	for range runs {
		runtime.GC() // as R's system.time does
		began := time.Now()
		result, err := exactclust.Solve(context.Background(), exactclust.Problem{Points: points, K: k}, exactclust.Options{Method: exactclust.Line})
		if err != nil || result.Status != exactclust.Optimal {
			log.Fatalf("status %s, error %v", result.Status, err)
		}
		seconds, cost = min(seconds, time.Since(began).Seconds()), result.Cost
	}
	return seconds, cost
}

func timePeer(values []float64, k, runs int) (seconds, cost float64) {
	input, err := binary.Append(nil, binary.LittleEndian, values)
	if err != nil {
		log.Fatal(err)
	}
	r := exec.Command("Rscript", "-e", fmt.Sprintf(script, len(values), runs, k))
	r.Stdin, r.Stderr = bytes.NewReader(input), os.Stderr
	output, err := r.Output()
	if err != nil {
		log.Fatal(err)
	}
	if _, err := fmt.Sscan(string(output), &seconds, &cost); err != nil {
		log.Fatal(err)
	}
	return seconds, cost
}
