package main

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nkeys"
)

func playNATS(configFile string) {
	node := must(server.NewServer(must(server.ProcessConfigFile(configFile))))
	node.Start()
	if node.ReadyForConnections(time.Minute) {
		fmt.Fprintf(os.Stderr, `{"msg":"listening","url":"tls://segmentd:secret@%s"}`+"\n", node.Addr())
		node.WaitForShutdown()
	}
}

// writeIdentity makes one file that is every party's authority, certificate and key.
func writeIdentity(t *testing.T) string {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{{127, 0, 0, 1}}, IsCA: true, BasicConstraintsValid: true}
	name := filepath.Join(t.TempDir(), "identity.pem")
	must(0, os.WriteFile(name, slices.Concat(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))}),
	), 0o600))
	return name
}

// startNATS returns three nodes by name, which ask for TLS with a client certificate and a password.
func startNATS(t *testing.T, identity string) (nodes map[string]process, urls string) {
	var reserved []net.Listener
	var routes, clients []string
	for i := range 3 {
		reserved = append(reserved, must(net.Listen("tcp", "127.0.0.1:0")))
		routes = append(routes, fmt.Sprintf(`"nats://%s"`, reserved[i].Addr()))
	}
	nodes = map[string]process{}
	for i, route := range reserved {
		name, dir := fmt.Sprint("node", i), t.TempDir()
		config := filepath.Join(dir, "nats.conf")
		must(0, os.WriteFile(config, fmt.Appendf(nil, `
			server_name: %s
			listen: "127.0.0.1:-1"
			jetstream {store_dir: %q, sync_interval: always}
			authorization {user: segmentd, password: secret}
			tls {cert_file: %[3]q, key_file: %[3]q, ca_file: %[3]q, verify: true}
			cluster {name: test, listen: "%s", routes: [%s]}`, name, dir, identity, route.Addr(), strings.Join(routes, ", ")), 0o600))
		route.Close()
		nodes[name] = launch(t, play(t, "nats", config))
		clients = append(clients, nodes[name].URL)
	}
	return nodes, strings.Join(clients, ",")
}

func TestCluster(t *testing.T) {
	t.Parallel()
	identity := writeIdentity(t)
	nodes, urls := startNATS(t, identity)
	gate := newGate(t)
	join := func(role string) process {
		return gate.start("--role", role, "--workers", "1", "--lease", "2s", "--nats", urls, "--nats-ca", identity, "--nats-cert", identity, "--nats-key", identity)
	}
	first, second, doomed := join("api"), join("api"), join("worker")
	doomed.call(404, "GET /v1/jobs", nil)

	// Submit to one, read from the other.
	id := first.submit(held)
	gate.await()
	gate.release()
	if !bytes.Contains(second.call(200, "GET /v1/jobs", nil).Body, []byte(id)) {
		t.Error("the other server does not list the job")
	}
	want := second.labels(id)
	large := first.call(202, "POST /v1/segment?k=2", append(bytes.Clone(photo), make([]byte, 3<<20)...)).Job().ID
	second.labels(large)
	second.call(204, "DELETE /v1/jobs/"+large, nil)
	first.call(404, "GET /v1/jobs/"+large, nil)

	// The only worker takes the next job only if the cancellation reaches it.
	cancelled := first.submit(held)
	gate.await()
	second.call(200, "POST /v1/jobs/"+cancelled+"/cancel", nil)
	second.labels(second.submit(quick))

	conn := must(nats.Connect(urls, nats.RootCAs(identity), nats.ClientCert(identity, identity)))
	defer conn.Close()
	records := must(must(jetstream.New(conn)).Stream(t.Context(), "SEGMENTD_JOBS")).CachedInfo()
	if records.Config.Replicas != 3 {
		t.Errorf("%d replicas", records.Config.Replicas)
	}

	// Kill one worker and the leader of the records, while both workers are in a job.
	interrupted := first.submit(held)
	gate.await()
	survivor := join("worker")
	beside := second.submit(held)
	gate.await()
	doomed.Kill()
	nodes[records.Cluster.Leader].Kill()
	gate.open()
	for _, id := range []string{interrupted, beside, first.submit(held)} {
		if !bytes.Equal(second.labels(id), want) {
			t.Errorf("job %s has other labels than an undisturbed run", id)
		}
	}
	if job := first.wait(interrupted); job.Interruptions == 0 {
		t.Errorf("%+v", job)
	}
	if strings.Contains(first.Log()+survivor.Log(), "secret") {
		t.Error("the password is in the log")
	}
}

func TestNATSCredentials(t *testing.T) {
	t.Parallel()
	operator, system, account, user := must(nkeys.CreateOperator()), must(nkeys.CreateAccount()), must(nkeys.CreateAccount()), must(nkeys.CreateUser())
	resolver := &server.MemAccResolver{}
	for _, keys := range []nkeys.KeyPair{system, account} {
		claims := jwt.NewAccountClaims(must(keys.PublicKey()))
		if keys == account {
			claims.Limits.DiskStorage, claims.Limits.MemoryStorage = jwt.NoLimit, jwt.NoLimit
		}
		must(0, resolver.Store(claims.Subject, must(claims.Encode(operator))))
	}
	node := must(server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, JetStream: true, StoreDir: t.TempDir(),
		TrustedKeys: []string{must(operator.PublicKey())}, SystemAccount: must(system.PublicKey()), AccountResolver: resolver,
	}))
	node.Start()
	defer node.Shutdown()
	if _, err := nats.Connect(node.ClientURL()); !errors.Is(err, nats.ErrAuthorization) {
		t.Fatalf("without credentials: %v", err)
	}
	file, token := filepath.Join(t.TempDir(), "creds"), must(jwt.NewUserClaims(must(user.PublicKey())).Encode(account))
	must(0, os.WriteFile(file, must(jwt.FormatUserConfig(token, must(user.Seed()))), 0o600))
	joined := start(t, "--nats", node.ClientURL(), "--nats-creds", file)
	id := joined.submit(quick)
	joined.labels(id)
	joined.call(204, "DELETE /v1/jobs/"+id, nil)
}
