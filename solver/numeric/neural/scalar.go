package neural

import "math"

// Sigmoid turns log-odds into a probability, to within 0.001.
func Sigmoid(x float32) float32 {
	// exp(-x) is the 16th power of a short series in x/16.
	t := min(max(x, -16), 16) * (-1.0 / 16)
	e := 1 + t*(1+t*(1.0/2+t*(1.0/6+t*(1.0/24))))
	e *= e
	e *= e
	e *= e
	return 1 / (1 + e*e)
}

// Log2 is the binary logarithm of a positive number to within 0.01, which is enough for a feature.
func Log2(x float32) float32 {
	bits := math.Float32bits(x)
	fraction := math.Float32frombits(bits&(1<<23-1)|127<<23) - 1
	return float32(int32(bits>>23)-127) + fraction*(1.3466-0.3466*fraction)
}
