package codec

import (
	"errors"

	"segmentd/service/codec/jpeg"
)

func walkJPEG(data []byte) (*file, error) {
	j, err := jpeg.Read(data)
	switch {
	case errors.As(err, new(jpeg.UnsupportedError)):
		return nil, unsupported(err.Error())
	case errors.Is(err, jpeg.ErrTooManyScans):
		return nil, refuse(TooLarge, "the JPEG has more than %d scans, which is the limit; save it again", jpeg.MaxScans)
	case errors.Is(err, jpeg.ErrTruncated):
		return nil, truncated("JPEG")
	case err != nil:
		return nil, damaged("JPEG", err.Error())
	}
	f := &file{
		format: "JPEG", width: j.Width, height: j.Height, orientation: exifOrientation(j.Exif), lossy: true,
		setupBytes: j.WorkBytes(), short: j.Short, cutOff: j.CutOff, scans: j.Scans(), decode: j.Decode,
	}
	if f.colours.Profile = j.Profile; j.CMYK() {
		f.bytesPerPixel = 4
	}
	return f, nil
}
