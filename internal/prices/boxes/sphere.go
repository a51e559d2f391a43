package boxes

import (
	"math"

	"github.com/exactclust/exactclust/internal/kernel"
	"github.com/exactclust/exactclust/internal/problem"
)

// On the sphere, a box stands for the unit vectors inside it. The arc over a chord ρ
// is F(ρ) = 2·asin(ρ/2), which is convex and increasing, so for any ρ₀
//
//	F(ρ) ≥ F(ρ₀) + F′(ρ₀)·(ρ − ρ₀)
//
// at every distance, the far side included. That turns arcs into straight distances
// with slightly greater weights, and the Euclidean bound applies. Its last step, the
// greatest value of a linear function, uses z·(c − z) = −‖c − z‖²/2 for unit c and z.

// longestChord keeps F′ finite next to the antipode.
const longestChord = 1.9999

// arcTangent returns the line that touches F at about the given chord.
func arcTangent(chord float64) (intercept, slope float64) {
	half := min(chord, longestChord) / 2
	slope = 1 / math.Sqrt((1-half)*(1+half))
	return 2 * (math.Asin(half) - slope*half), slope
}

func meetsSphere(box *kernel.Box) bool {
	near, far := 0.0, 0.0
	for j, lo := range box.Lo {
		least, most := max(0, lo, -box.Hi[j]), max(-lo, box.Hi[j])
		near, far = near+least*least, far+most*most
	}
	return near <= 1+8*problem.Epsilon && far >= 1-8*problem.Epsilon
}

// placeOnSphere makes z a unit vector, and reports whether it could keep it in the box.
func placeOnSphere(z []float64, box *kernel.Box) bool {
	normalize(z)
	for j, v := range z {
		z[j] = min(max(v, box.Lo[j]), box.Hi[j])
	}
	// Mend the length by the coordinates that have room, the most effective first.
	for range 3 {
		excess, best := kernel.Dot(z, z)-1, -1
		if math.Abs(excess) <= 8*problem.Epsilon {
			return true
		}
		var moved float64
		for j, v := range z {
			wanted := math.Copysign(math.Sqrt(max(0, v*v-excess)), v)
			if wanted = min(max(wanted, box.Lo[j]), box.Hi[j]); wanted != v && (best < 0 || math.Abs(v) > math.Abs(z[best])) {
				best, moved = j, wanted
			}
		}
		if best >= 0 {
			z[best] = moved
		}
	}
	inside := math.Abs(kernel.Dot(z, z)-1) <= 8*problem.Epsilon
	if !inside {
		normalize(z)
	}
	return inside
}

func normalize(z []float64) {
	length := math.Sqrt(kernel.Dot(z, z))
	if length < 0x1p-100 {
		z[0], length = 1, 1
	}
	for j := range z {
		z[j] /= length
	}
}

// removeRadial takes out a vector's part along the unit vector z, and returns its size.
func removeRadial(v, z []float64) float64 {
	radial := kernel.Dot(v, z)
	kernel.Combine(v, v, -radial, z)
	return radial
}

// riseOnSphere returns the greatest value of force·(c − z) over the box's unit vectors.
func riseOnSphere(force, z []float64, box *kernel.Box) float64 {
	across := [3]float64(force)
	radial, far := removeRadial(across[:], z), 0.0
	for j, v := range z {
		reach := max(v-box.Lo[j], box.Hi[j]-v)
		far += reach * reach
	}
	return min(riseInBox(force, z, box), riseInBox(across[:], z, box)+max(0, -radial)*far/2+16*problem.Epsilon*math.Abs(radial))
}
