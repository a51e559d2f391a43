package solver

import "github.com/exactclust/exactclust/internal/problem"

// choose picks a method from the problem's shape, and says why.
func choose(*problem.Problem) (name, reason string) {
	return "prices", "it takes any problem"
}
