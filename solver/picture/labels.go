package picture

import "segmentd/solver/numeric/pages"

// Labels is a label map: a result, a sheet of scribbles or a truth.
// Pixel (x, y) is Pix[y*Width+x]; 0 means transparent, unmarked or not scored.
type Labels struct {
	Width, Height int
	Pix           []uint16
}

// NewLabels returns a map of zeros.
func NewLabels(width, height int) *Labels {
	return &Labels{Width: width, Height: height, Pix: pages.Zeros[uint16](width * height)}
}

// At is the label of pixel (x, y).
func (l *Labels) At(x, y int) uint16 { return l.Pix[y*l.Width+x] }

// Fill gives a run of pixels one label.
func Fill(run []uint16, label uint16) {
	eight := [8]uint16{label, label, label, label, label, label, label, label}
	for ; len(run) >= len(eight); run = run[len(eight):] {
		*(*[8]uint16)(run) = eight
	}
	for i := range run {
		run[i] = label
	}
}

// RunLength is the number of labels at the start that equal the first.
func RunLength(labels []uint16) int {
	label, n := labels[0], 1
	for four := [4]uint16{label, label, label, label}; n+len(four) <= len(labels) && [4]uint16(labels[n:]) == four; {
		n += len(four)
	}
	for n < len(labels) && labels[n] == label {
		n++
	}
	return n
}
