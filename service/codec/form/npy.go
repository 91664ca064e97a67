package form

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"strings"
)

// npyHeader opens an array in version 1.0 of NumPy's format, whose data starts at a multiple of 64 bytes.
// (npyio takes a shape only from a float64 matrix or a fixed-size Go array.)
func npyHeader(dtype, shape string) []byte {
	const magic = "\x93NUMPY\x01\x00"
	text := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", dtype, shape)
	text += strings.Repeat(" ", 63-(len(magic)+2+len(text))%64) + "\n"
	return append(binary.LittleEndian.AppendUint16([]byte(magic), uint16(len(text))), text...)
}

// writeLabelArray writes uint16 of shape (height, width).
func writeLabelArray(w io.Writer, s Source, _ Options) error {
	out := bufio.NewWriterSize(w, 64<<10)
	_, _ = out.Write(npyHeader("<u2", fmt.Sprintf("%d, %d", s.Labels.Height, s.Labels.Width))) // Flush reports a failure.
	line := make([]byte, 2*s.Labels.Width)
	for y := range s.Labels.Height {
		for x, label := range labelRow(s.Labels, y) {
			binary.LittleEndian.PutUint16(line[2*x:], label)
		}
		_, _ = out.Write(line)
	}
	return out.Flush()
}

// writeEmbedding writes float32 of shape (rows, columns, dimensions).
func writeEmbedding(w io.Writer, s Source, _ Options) error {
	if s.Embedding == nil {
		return &OptionError{"embedding", "the result kept none; solve with embedding=true"}
	}
	rows, columns, points := s.Embedding.Height, s.Embedding.Width, s.Embedding.Rows
	header := npyHeader("<f4", fmt.Sprintf("%d, %d, %d", rows, columns, points.Dims))
	if buffer, ok := w.(*bytes.Buffer); ok { // Doubling would take several times the memory of a large array.
		buffer.Grow(len(header) + 4*rows*columns*points.Dims)
	}
	out := bufio.NewWriterSize(w, 64<<10)
	_, _ = out.Write(header) // Flush reports a failure.
	point := make([]byte, 4*points.Dims)
	for i := range rows * columns {
		for c, v := range points.Row(i) {
			binary.LittleEndian.PutUint32(point[4*c:], math.Float32bits(v))
		}
		_, _ = out.Write(point)
	}
	return out.Flush()
}
