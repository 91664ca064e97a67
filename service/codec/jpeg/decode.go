package jpeg

import (
	"errors"
	"image"
	"runtime"
	"slices"
	"unsafe"

	"segmentd/solver/numeric/pages"
	"segmentd/solver/numeric/parallel"
)

// Decode returns an *image.CMYK, or else an opaque *image.NRGBA. Chroma is enlarged by repeating it.
func (f *File) Decode() (image.Image, error) {
	if f.Short {
		return nil, ErrTruncated
	}
	scanners := f.newScanners()
	bounds, pix := image.Rect(0, 0, f.Width, f.Height), pages.Scratch[byte](4*f.Width*f.Height)
	var sound bool
	switch first := scanners[0]; {
	case f.layered():
		sound = f.readLayers(scanners, func(row *strip, first, length int) { row.paint(pix, first, length) })
	case first.damaged:
	case len(first.bounds) > 2:
		sound = f.readIntervals(pix, first)
	default:
		sound = f.readAhead(pix, first)
	}
	switch {
	case !sound:
		return nil, errors.New("its pixel data is garbled, or ends early")
	case f.CMYK():
		return &image.CMYK{Pix: pix, Stride: 4 * f.Width, Rect: bounds}, nil
	}
	return &image.NRGBA{Pix: pix, Stride: 4 * f.Width, Rect: bounds}, nil
}

func (f *File) newScanners() []*scanner {
	scanners := make([]*scanner, len(f.scans))
	parallel.Each(len(scanners), func(i int) { scanners[i] = f.newScanner(f.scans[i]) })
	return scanners
}

// layered reports whether a pixel may depend on several scans.
func (f *File) layered() bool { return f.progressive || len(f.scans) > 1 }

// readLayers moves the rows of MCUs through an assembly line. At each step every scan reads a row of its own,
// beside finish, which must clear the row that has passed them all. So the coefficients of only a few rows are held.
func (f *File) readLayers(scanners []*scanner, finish func(row *strip, first, length int)) (sound bool) {
	across, down := f.mcus()
	line := make([]*strip, min(down, len(scanners)+1))
	for i := range line {
		line[i] = f.newStrip(across)
	}
	for step := range down + len(scanners) {
		parallel.Each(len(scanners)+1, func(stage int) {
			switch row := step - stage; {
			case row < 0 || row >= down:
			case stage == len(scanners):
				finish(line[row%len(line)], row*across, across)
			default:
				f.readRow(line[row%len(line)], scanners[stage], row)
			}
		})
		if slices.ContainsFunc(scanners, func(r *scanner) bool { return r.damaged }) {
			return false
		}
	}
	return true
}

func (f *File) readRow(dst *strip, r *scanner, row int) {
	across, down, rows := f.grid(r.scan)
	for y := range min(rows, down-row*rows) {
		for x := 0; x < across && !r.damaged; x++ {
			r.read(dst, x, y)
		}
	}
}

// WorkBytes is about the memory that Decode needs besides its result.
func (f *File) WorkBytes() (total int64) {
	for _, s := range f.scans {
		intervals, _ := f.intervals(s)
		total += int64(len(s.coded) + 8*min(intervals, len(s.coded)) + 2*len(s.members)*int(unsafe.Sizeof(codebook{})))
	}
	across, down := f.mcus()
	strips, length := min(down, len(f.scans)+1), across
	if !f.layered() {
		strips, length = runtime.GOMAXPROCS(0), f.stripLength()
	}
	return total + int64(strips)*f.stripBytes(length)
}
