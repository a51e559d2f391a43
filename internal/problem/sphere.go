package problem

import "math"

// EarthRadius is the mean radius in kilometres.
const EarthRadius = 6371.0088

// UnitVector returns the point of the unit sphere at a latitude and longitude in degrees.
func UnitVector(latitude, longitude float64) [3]float64 {
	if math.Abs(latitude) == 90 {
		return [3]float64{0, 0, latitude / 90}
	}
	if longitude = math.Remainder(longitude, 360); longitude == -180 {
		longitude = 180
	}
	sinLat, cosLat := math.Sincos(latitude * (math.Pi / 180))
	sinLon, cosLon := math.Sincos(longitude * (math.Pi / 180))
	return [3]float64{cosLat * cosLon, cosLat * sinLon, sinLat}
}

// LatitudeLongitude inverts UnitVector.
func LatitudeLongitude(v []float64) (latitude, longitude float64) {
	return math.Atan2(v[2], math.Hypot(v[0], v[1])) * (180 / math.Pi), math.Atan2(v[1], v[0]) * (180 / math.Pi)
}

// fitSphereMedian projects the straight-line median onto the sphere. Chords are
// no longer than arcs, so its cost is a lower bound.
func (p *Problem) fitSphereMedian(members []int, anchor int, center []float64) (cost, lower float64) {
	_, lower = p.fitMedian(members, anchor, center)
	norm := math.Sqrt(SquaredDistance(center, []float64{0, 0, 0}))
	for j := range center {
		center[j] /= norm
	}
	for _, i := range members {
		cost += p.W[i] * GreatCircle.Distance(SquaredDistance(p.Point(i), center))
	}
	return cost, lower
}
