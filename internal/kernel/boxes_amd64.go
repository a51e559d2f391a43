package kernel

func init() {
	if Accelerated {
		Chords, ChordsRoot, Tangent = chordsAVX2, chordsRootAVX2, tangentAVX2
		Reach, Spread, Ramp = reachAVX2, spreadAVX2, rampAVX2
	}
}
