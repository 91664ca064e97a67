package api

import (
	"io"
	"net/http"
	"time"

	"segmentd/service"
)

// minRate is in bytes a second: below a poor mobile link, and far above a deliberate trickle.
const minRate = 8 << 10

func transferTime(bytes int64) time.Duration { return time.Duration(bytes) * (time.Second / minRate) }

// pacedReader ends an upload that stalls or trickles, and claims memory only for what has arrived.
type pacedReader struct {
	request *http.Request
	control *http.ResponseController
	claim   *service.Claim
	stall   time.Duration
	due     time.Time // grows with every byte, at minRate
	err     error
}

func (s *server) pace(w http.ResponseWriter, r *http.Request, claim *service.Claim) io.Reader {
	// Nothing would lift a deadline set here, and it would end the wait and spoil the connection.
	if r.ContentLength == 0 {
		return r.Body
	}
	return &pacedReader{request: r, control: http.NewResponseController(w), claim: claim, stall: s.Limits.Stall, due: time.Now().Add(s.Limits.Stall)}
}

func (p *pacedReader) Read(buffer []byte) (int, error) {
	// Past the body's end a deadline would cut off the wait for the job.
	if p.err != nil {
		return 0, p.err
	}
	deadline := time.Now().Add(p.stall)
	if p.due.Before(deadline) {
		deadline = p.due
	}
	_ = p.control.SetReadDeadline(deadline) // only a test's recorder lacks deadlines
	n, err := p.request.Body.Read(buffer)
	waiting := time.Now()
	// Twice, because io.ReadAll gathers pieces and then joins them.
	if refusal := p.claim.Grow(p.request.Context(), 2*int64(n)); refusal != nil {
		err = refusal
	}
	p.due, p.err = p.due.Add(transferTime(int64(n))+time.Since(waiting)), err
	return n, err
}

// pacedWriter drops a client that stops reading, and notes the status.
type pacedWriter struct {
	http.ResponseWriter
	stall  time.Duration
	status int
}

func (p *pacedWriter) WriteHeader(status int) {
	p.status = status
	p.ResponseWriter.WriteHeader(status)
}

func (p *pacedWriter) Write(data []byte) (int, error) {
	_ = http.NewResponseController(p.ResponseWriter).SetWriteDeadline(time.Now().Add(p.stall + transferTime(int64(len(data)))))
	return p.ResponseWriter.Write(data)
}

func (p *pacedWriter) Unwrap() http.ResponseWriter { return p.ResponseWriter }
