package picture

// Labels is a label map: a result, a sheet of scribbles or a truth.
// Pixel (x, y) is Pix[y*Width+x]; 0 means transparent, unmarked or not scored.
type Labels struct {
	Width, Height int
	Pix           []uint16
}

// NewLabels returns a map of zeros.
func NewLabels(width, height int) *Labels {
	return &Labels{Width: width, Height: height, Pix: make([]uint16, width*height)}
}

// At is the label of pixel (x, y).
func (l *Labels) At(x, y int) uint16 { return l.Pix[y*l.Width+x] }
