// Package exactclust finds the globally optimal clustering of a table of points,
// and proves it.
//
// [Solve] splits n weighted points into exactly k non-empty clusters at the least
// total cost. Its [Result] always holds a lower bound that no clustering can beat,
// with floating-point rounding allowed for, and its status is [Optimal] only when
// the cost is within one part in 10⁹ of that bound.
//
// The package never prints, never changes its input, and is safe to call from many
// goroutines. A run that ends by its gap returns the same labels every time,
// whatever the number of threads.
package exactclust
