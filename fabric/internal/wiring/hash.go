package wiring

import "math/bits"

// Mix is SplitMix64's finaliser. A linear hash such as a CRC would make the choices of successive switches agree, whatever their salts.
func Mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Scale maps a hash to 0 through n-1.
func Scale(hash uint64, n int) int {
	high, _ := bits.Mul64(hash, uint64(n))
	return int(high)
}
