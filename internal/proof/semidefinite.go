package proof

// Semidefinite holds the multipliers of the semidefinite bound.
type Semidefinite struct{}
