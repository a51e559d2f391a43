package exactclust

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"
)

func BenchmarkMillionValues(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	values, points := make([]float64, 1e6), make([][]float64, 1e6)
	for i := range points {
		values[i], points[i] = random.NormFloat64(), values[i:i+1]
	}
	for _, objective := range []Objective{KMeans, Euclidean} {
		for _, k := range []int{5, 50, 500, 5000} {
			b.Run(fmt.Sprint(objective, "/k=", k), func(b *testing.B) {
				for b.Loop() {
					r, err := Solve(context.Background(), Problem{Points: points, K: k, Objective: objective}, Options{Method: Line})
					if err != nil || r.Status != Optimal {
						b.Fatal(r.Status, r.Gap, err)
					}
					b.ReportMetric(float64(r.Nodes), "passes")
				}
			})
		}
	}
}
