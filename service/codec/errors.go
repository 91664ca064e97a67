package codec

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gabriel-vasile/mimetype"
)

// Kind is the class of an Error.
type Kind int

// The kinds of Error.
const (
	// Unsupported is a file that may be sound, in a format that is not read.
	Unsupported Kind = iota + 1
	// TooLarge is a file past a limit.
	TooLarge
	// Malformed is a truncated or damaged file, or a picture that holds no labels.
	Malformed
	// Mismatch is scribbles or a truth of another size than the picture.
	Mismatch
)

// Error is a fault in a file, worded for the user who sent it.
type Error struct {
	Kind Kind
	// Part is "image", "scribbles" or "truth".
	Part   string
	Detail string
}

func (e *Error) Error() string { return e.Part + ": " + e.Detail }

func refuse(kind Kind, format string, args ...any) error {
	return &Error{kind, "image", fmt.Sprintf(format, args...)}
}

// inPart names the part that an error is about.
func inPart(part string, err error) error {
	if e, ok := errors.AsType[*Error](err); ok {
		return &Error{e.Kind, part, e.Detail}
	}
	return err
}

func unsupported(what string) error {
	return refuse(Unsupported, "%s is not supported; convert it to PNG or an ordinary JPEG", what)
}

func truncated(format string) error {
	return refuse(Malformed, "the %s file is truncated: it ends before its picture does; copy or save it again", format)
}

func damaged(format, cause string) error {
	return refuse(Malformed, "the %s file is damaged or truncated (%s); copy or save it again", format, cause)
}

// unrecognized names what a file is, when it is none of the formats.
func unrecognized(data []byte) error {
	if len(data) == 0 {
		return refuse(Malformed, "the file is empty")
	}
	name := "an unknown format"
	if kind := mimetype.Detect(data); kind.Extension() != "" {
		mediaType, _, _ := strings.Cut(kind.String(), ";")
		name = fmt.Sprintf("%s (%s)", strings.ToUpper(kind.Extension()[1:]), mediaType)
	}
	return refuse(Unsupported, "the file is %s, which is not supported; convert it to PNG or JPEG "+
		"(WebP, TIFF, BMP, GIF and AVIF work too)", name)
}
