package proof

// A Subset is one of several disjoint sets of points, with a bound on it alone: on
// its k-means cost if that is the objective, and otherwise on its spread. The bounds
// add up as docs/semidefinite.md describes.
type Subset struct {
	Points       []int         `json:"points"`
	Bound        float64       `json:"bound"`
	Semidefinite *Semidefinite `json:"semidefinite"` // each point is an item, in the order listed
}
