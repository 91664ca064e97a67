package api

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"net/http"
	"strings"

	"segmentd/service"
)

// Keys holds a digest of each API key.
type Keys [][sha256.Size]byte

// digest is part of the stored format: it names the owner of a job.
func digest(key string) [sha256.Size]byte { return sha256.Sum256([]byte("segmentd key\n" + key)) }

// ParseKeys reads one key a line. It skips blank lines, and those that start with #.
func ParseKeys(text string) (keys Keys, err error) {
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		if key := strings.TrimSpace(line); key != "" && !strings.HasPrefix(key, "#") {
			keys = append(keys, digest(key))
		}
	}
	if strings.ContainsRune(text, 0) {
		return nil, errors.New("it is not UTF-8 text; save it as that")
	}
	if keys == nil {
		return nil, errors.New("it has no key; write one on each line")
	}
	return keys, nil
}

// owner takes the same time whichever key, or part of a key, matches.
func (k Keys) owner(key string) (string, bool) {
	given, matches := digest(key), 0
	for _, known := range k {
		matches |= subtle.ConstantTimeCompare(given[:], known[:])
	}
	return hex.EncodeToString(given[:16]), matches == 1
}

func (s *server) authenticate(next http.Handler) http.Handler {
	if len(s.Keys) == 0 {
		return next
	}
	return s.handle(func(w http.ResponseWriter, r *http.Request) error {
		scheme, key, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		owner, known := s.Keys.owner(strings.TrimSpace(key))
		if !known || !strings.EqualFold(scheme, "Bearer") {
			w.Header().Set("WWW-Authenticate", `Bearer realm="segmentd"`)
			return service.Refuse(unauthorized, "Authorization: the key is missing or unknown; send one of the server's keys as Authorization: Bearer KEY")
		}
		visitOf(r).owner = owner
		next.ServeHTTP(w, r)
		return nil
	})
}
