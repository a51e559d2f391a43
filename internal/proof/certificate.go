package proof

// A Certificate is the evidence for one lower bound. Leaves may share an
// ancestor's. It never changes once made.
type Certificate struct {
	// Bound is the claim, +Inf when no clustering obeys the decisions.
	Bound float64
	// Depth is how many leading decisions of the path the claim relies on.
	Depth int

	// At most one kind of evidence is set. With none, the decisions and the
	// constraints contradict each other, or their must-links leave just k groups
	// and so a single clustering.
	Prices       *Prices
	Semidefinite *Semidefinite
}

// Prices are the multipliers of the price bound.
type Prices struct {
	Points []float64 // λ, one for each point
	Counts []float64 // ν ≥ 0, one for each AtMost or AtLeast among the decisions relied on
}
