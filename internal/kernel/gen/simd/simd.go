// Package simd holds the idioms that the kernel generators share.
package simd

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// Zero returns a new register of zeros.
func Zero() VecVirtual {
	v := YMM()
	VXORPD(v, v, v)
	return v
}

// Splat returns a new register with the named float64 parameter in every lane.
func Splat(param string) VecVirtual {
	v := YMM()
	address, err := Param(param).Resolve()
	if err != nil {
		panic(err)
	}
	VBROADCASTSD(address.Addr, v)
	return v
}

// Fill returns a new register with the value in every lane.
func Fill(value float64) VecVirtual {
	bits, v := GP64(), YMM()
	MOVQ(U64(math.Float64bits(value)), bits)
	VMOVQ(bits, v.AsX())
	VBROADCASTSD(v.AsX(), v)
	return v
}

// Base returns the memory at the start of the named slice parameter.
func Base(param string) Mem { return Mem{Base: Load(Param(param).Base(), GP64())} }

// Total adds the lanes of v into its lowest, and returns that.
func Total(v VecVirtual) Register {
	high := XMM()
	VEXTRACTF128(U8(1), v, high)
	VADDPD(high, v.AsX(), v.AsX())
	VUNPCKHPD(v.AsX(), v.AsX(), high)
	VADDSD(high, v.AsX(), v.AsX())
	return v.AsX()
}

// While repeats body as long as counter < limit, adding step each time.
func While(name string, counter Register, limit Op, step int, body func()) {
	CMPQ(counter, limit)
	JGE(LabelRef(name + "_done"))
	Label(name)
	body()
	ADDQ(U32(step), counter)
	CMPQ(counter, limit)
	JL(LabelRef(name))
	Label(name + "_done")
}

// Counter returns a new register holding 0.
func Counter() GPVirtual {
	i := GP64()
	XORQ(i, i)
	return i
}

// Finish stores the float64 results, and returns from the function.
func Finish(results ...Register) {
	for i, result := range results {
		address, err := ReturnIndex(i).Resolve()
		if err != nil {
			panic(err)
		}
		VMOVSD(result, address.Addr)
	}
	VZEROUPPER()
	RET()
}

// Signless returns a new register that takes absolute values when ANDed in.
func Signless() VecVirtual {
	v := YMM()
	VPCMPEQQ(v, v, v)
	VPSRLQ(U8(1), v, v)
	return v
}
