package codec

// bmpRun is a stretch of a row in a run-length coded BMP. Its bytes repeat to fill it.
type bmpRun struct {
	x, y, length int
	bytes        []byte
}

// readBMPRuns visits the runs of RLE8 or RLE4 data, and reports whether it reached their end mark.
func readBMPRuns(data []byte, depth int, visit func(bmpRun)) bool {
	const endOfRow, endOfPicture, jump = 0, 1, 2
	for x, y := 0, 0; len(data) >= 2; {
		count, code, size := int(data[0]), int(data[1]), 2
		switch {
		case count > 0:
			visit(bmpRun{x, y, count, data[1:2]})
			x += count
		case code == endOfRow:
			x, y = 0, y+1
		case code == endOfPicture:
			return true
		case code == jump:
			if size += 2; size > len(data) {
				return false
			}
			x, y = x+int(data[2]), y+int(data[3])
		default:
			if size += (code*depth + 15) / 16 * 2; size > len(data) {
				return false
			}
			visit(bmpRun{x, y, code, data[2:size]})
			x += code
		}
		data = data[size:]
	}
	return false
}

// expandBMPRuns gives the rows of a plain 8-bit BMP. Pixels that no run covers have index 0.
func expandBMPRuns(data []byte, depth, width, height int) []byte {
	stride := bmpRowBytes(width, 8)
	rows := make([]byte, stride*height)
	readBMPRuns(data, depth, func(run bmpRun) {
		for i := 0; run.y < height && i < min(run.length, width-run.x); i++ {
			rows[run.y*stride+run.x+i] = packedSample(run.bytes, i%(8*len(run.bytes)/depth), depth)
		}
	})
	return rows
}

// packedSample is sample i of a row whose samples have 8 bits or fewer, the first in the highest bits.
func packedSample(row []byte, i, bits int) byte {
	return row[i*bits/8] << (i * bits % 8) >> (8 - bits)
}
