package api

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"segmentd/service"
)

// guard keeps other sites' pages out. A browser on this machine can reach loopback, and a page can
// even make its own name resolve there, which only the Host header shows.
func (s *server) guard(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	return s.handle(func(w http.ResponseWriter, r *http.Request) error {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		if !s.knowsHost(r.Host) {
			return service.Refuse(foreignOrigin, "Host: %.100q is not a name of this server; use localhost, or add it to --allowed-hosts", r.Host)
		}
		// The standard check lets all reads pass. We let pass only a link that a person follows.
		asWrite := *r
		if r.Header.Get("Sec-Fetch-Dest") != "document" {
			asWrite.Method = http.MethodPost
		}
		if origins.Check(&asWrite) != nil {
			return service.Refuse(foreignOrigin, "Origin: a page of another site may not use this server; serve both from one origin, or call it from your back end")
		}
		next.ServeHTTP(w, r)
		return nil
	})
}

func (s *server) knowsHost(header string) bool {
	host := strings.TrimSuffix(strings.ToLower((&url.URL{Host: header}).Hostname()), ".")
	address, _ := netip.ParseAddr(host)
	// A page cannot make an address its own, and probes and scrapers reach a named server by one.
	return host == "localhost" || address.IsLoopback() || address.IsValid() && len(s.Hosts) > 0 ||
		slices.ContainsFunc(s.Hosts, func(name string) bool { return name == "*" || strings.EqualFold(name, host) })
}
