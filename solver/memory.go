package solver

// EstimateMemory bounds the bytes that Segment needs at its peak, the image's own 4 a pixel among them.
// For options that Check refuses it is 0.
func EstimateMemory(width, height int, o Options) int64 {
	o, err := Check(width, height, o)
	if err != nil {
		return 0
	}
	pixels := int64(width) * int64(height)
	if o.Graph == "regions" {
		return 64<<20 + 16*pixels
	}
	return 16<<20 + 8*pixels + pixels/int64(o.Downsample*o.Downsample)*(300+40*int64(o.K))
}
