package api

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"

	"segmentd/service"
	"segmentd/solver"
)

const (
	// framingBytes allows for a part's boundary and headers, which do not count as upload.
	framingBytes = 1 << 10
	maxNameRunes = 120
)

var (
	fileParts   = []string{"image", "constraints", "scribbles", "truth"}
	pictureName = regexp.MustCompile(`^\PC{1,250}\.\w{3,4}$`)
)

// body gathers what a submission or a refinement sends.
type body struct {
	service.Upload
	params   params
	limits   Limits
	refining bool
	received int64
}

// read takes the whole request from a reader of its body.
func (b *body) read(r *http.Request, source io.Reader) error {
	mediaType, attributes, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	limit, inParts := b.limits.Upload, mediaType == "multipart/form-data"
	if inParts {
		limit += int64(b.limits.Parts) * framingBytes
	}
	if r.ContentLength > limit {
		return b.tooLarge()
	}
	source = http.MaxBytesReader(nil, io.NopCloser(source), limit)
	var err error
	if inParts {
		err = b.readParts(source, attributes["boundary"])
	} else {
		err = b.readBare(source, mediaType)
	}
	if err == nil && !b.refining && len(b.Image) == 0 {
		return service.Refuse(service.Malformed, "image: it is missing or empty; send it as the body, or as a part named image (curl -F image=@photo.jpg)")
	}
	return b.explain(err)
}

func (b *body) readBare(source io.Reader, mediaType string) error {
	if !b.refining {
		return b.readFile("image", source)
	}
	if err := b.readFile("constraints", source); err != nil {
		return err
	}
	// curl -d gives JSON this type too.
	if fields := b.Constraints; mediaType == "application/x-www-form-urlencoded" && !bytes.ContainsRune(fields, '{') {
		b.Constraints = nil
		return b.params.addEncoded(string(fields))
	}
	return nil
}

func (b *body) readParts(source io.Reader, boundary string) error {
	if boundary == "" {
		return service.Refuse(service.Malformed, "Content-Type: multipart/form-data has no boundary; let your HTTP library set this header")
	}
	parts := multipart.NewReader(source, boundary)
	for count := 1; ; count++ {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a body that was cut short
			_, err = io.Copy(io.Discard, source)
			return err
		}
		if err != nil {
			return err
		}
		if count > b.limits.Parts {
			return service.Refuse(service.TooLarge, "the request has more than %d parts, which is the limit", b.limits.Parts)
		}
		if err := b.readPart(part); err != nil {
			return err
		}
	}
}

// readPart goes by the part's name alone, so each may be a field or a file.
func (b *body) readPart(part *multipart.Part) error {
	name := part.FormName()
	switch {
	case slices.Contains(fileParts, name):
		if err := b.readFile(name, part); err != nil || name != "image" {
			return err
		}
		if b.FileName = cleanFileName(part.FileName()); b.FileName == "" && pictureName.Match(b.Image) {
			return service.Refuse(service.Unsupported, "image: %q is a file's name, not its content; with curl, put @ before the name", b.Image)
		}
		return nil
	case slices.Contains(b.params.known, name):
		value, err := io.ReadAll(io.LimitReader(part, maxValueBytes+1))
		if err != nil {
			return err
		}
		return b.params.add(name, string(value))
	case part.FileName() != "":
		return service.Refuse(service.Malformed, "%.60s: unknown part; the nearest known one is %q, and a picture must be named \"image\"", name, solver.Nearest(name, fileParts))
	default:
		return service.Explain(solver.UnknownParameter(name, slices.Concat(b.params.known, fileParts)))
	}
}

func (b *body) readFile(name string, source io.Reader) error {
	room := b.limits.Upload - b.received
	if name == "constraints" {
		room = min(room, b.limits.JSON)
	}
	data, err := io.ReadAll(io.LimitReader(source, room+1))
	b.received += int64(len(data))
	switch {
	case err != nil:
		return err
	case b.received > b.limits.Upload:
		return b.tooLarge()
	case int64(len(data)) > room:
		return service.Refuse(service.TooLarge, "constraints: the JSON is larger than the limit of %s; send many points as a scribbles PNG", humanize.IBytes(uint64(b.limits.JSON)))
	case len(data) == 0: // what a browser sends for a file input that was left alone
		return nil
	}
	return b.keep(name, data)
}

func (b *body) keep(name string, data []byte) error {
	slot := map[string]*[]byte{"image": &b.Image, "constraints": &b.Constraints, "scribbles": &b.Scribbles}[name]
	switch {
	case name == "truth":
		b.Truths = append(b.Truths, data)
	case name == "image" && b.refining:
		return service.Refuse(service.Malformed, "image: a refinement uses its job's picture; POST another picture to /v1/segment")
	case *slot != nil:
		return service.Refuse(service.Malformed, "%s: there are two such parts; send one", name)
	default:
		*slot = data
	}
	return nil
}

func (b *body) tooLarge() error {
	return service.Refuse(service.TooLarge, "the upload is larger than the limit of %s; compress the picture, or scale it down", humanize.IBytes(uint64(b.limits.Upload)))
}

// explain words the failures of reading.
func (b *body) explain(err error) error {
	if refusal, ok := errors.AsType[*service.Error](err); ok {
		return refusal
	}
	_, pastLimit := errors.AsType[*http.MaxBytesError](err)
	switch {
	case err == nil:
		return nil
	case pastLimit:
		return b.tooLarge()
	case errors.Is(err, os.ErrDeadlineExceeded):
		return service.Refuse(stalled, "the upload stalled for %s, or came slower than %s a second; send it again", b.limits.Stall, humanize.IBytes(minRate))
	default:
		return service.Refuse(service.Malformed, "the body is cut short, or is not what its Content-Type says (%.100v)", err)
	}
}

// cleanFileName keeps what is safe to show, and to save a download under.
func cleanFileName(name string) string {
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	runes := slices.DeleteFunc([]rune(name), func(r rune) bool { return !unicode.IsGraphic(r) })
	return strings.TrimLeft(string(runes[:min(len(runes), maxNameRunes)]), ". ")
}
