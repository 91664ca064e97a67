package api

import (
	"net/http"

	"segmentd/service"
)

// contentRefusals are those of http.ServeContent, which would answer in plain text or with nothing.
var contentRefusals = map[int]*service.Error{
	http.StatusPreconditionFailed:           service.Refuse(otherVersion, "If-Match: the file has another ETag; download it without that header"),
	http.StatusRequestedRangeNotSatisfiable: service.Refuse(badRange, "Range: it cannot be read, or starts past the file's end; write it as bytes=0-999"),
}

// explainConditions turns them into problem documents.
func (s *server) explainConditions(next http.HandlerFunc) http.HandlerFunc {
	return s.handle(func(w http.ResponseWriter, r *http.Request) error {
		content := &contentWriter{ResponseWriter: w}
		if next(content, r); content.refusal == nil {
			return nil
		}
		w.Header().Del("Content-Disposition")
		return content.refusal
	})
}

// contentWriter holds back such a refusal.
type contentWriter struct {
	http.ResponseWriter
	refusal *service.Error
}

func (c *contentWriter) WriteHeader(status int) {
	if c.refusal = contentRefusals[status]; c.refusal == nil {
		c.ResponseWriter.WriteHeader(status)
	}
}

func (c *contentWriter) Write(data []byte) (int, error) {
	if c.refusal != nil {
		return len(data), nil
	}
	return c.ResponseWriter.Write(data)
}
