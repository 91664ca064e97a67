package main

import (
	"errors"
	"fmt"
	"log/slog"
	"math"
	"runtime"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/alecthomas/kong"
	"github.com/dustin/go-humanize"

	"segmentd/service/codec"
	"segmentd/solver/constraint"
)

// version is set by the release build.
var version string

type flags struct {
	Addr          string        `default:"127.0.0.1:8080" help:"Address to listen on. Any but loopback needs --api-keys-file or --auth-by-proxy."`
	Data          string        `default:"./segmentd-data" placeholder:"FOLDER" help:"Folder of the embedded store (default: ${default})."`
	Role          string        `default:"all" enum:"all,api,worker" help:"What this process does: ${enum}. The last two need --nats."`
	Workers       int           `default:"${cores}" help:"Jobs that run at once. They share all cores."`
	QueueLimit    int           `default:"1000" help:"Queued jobs at which submissions get 429."`
	MemoryLimit   byteSize      `placeholder:"SIZE" help:"Memory for the whole process, such as 2GiB (default: the container's limit, or 3/4 of the machine's)."`
	CacheSize     byteSize      `default:"192MiB" help:"The part of that which may hold pictures for refinements."`
	DiskReserve   byteSize      `placeholder:"SIZE" help:"Disk space that uploads leave free (default: 256MiB, or a tenth of a small disk)."`
	Retention     time.Duration `default:"24h" help:"How long a job is kept after its end."`
	JobTimeout    time.Duration `default:"10m" help:"How long a job may run."`
	ShutdownGrace time.Duration `default:"25s" help:"How long running jobs may go on after SIGTERM, before they are handed back."`
	LogLevel      slog.Level    `default:"info" help:"debug, info, warn or error."`

	APIKeysFile  string   `group:"Access" placeholder:"FILE" help:"Keys, one a line, which callers send as Authorization: Bearer."`
	AuthByProxy  bool     `group:"Access" help:"Listen on any address without keys, because something in front authenticates."`
	AllowedHosts []string `group:"Access" placeholder:"NAME" help:"Host names to answer to beside localhost (default: none on loopback, any elsewhere)."`

	MaxUpload    byteSize      `group:"Limits" default:"64MiB" help:"All files of one request."`
	MaxPixels    int64         `group:"Limits" default:"${pixels}" help:"Width times height of a picture."`
	MaxParts     int           `group:"Limits" default:"64" help:"Parts of a multipart body."`
	MaxJSON      byteSize      `group:"Limits" default:"${json}" help:"The constraints part. The default is the most."`
	MaxPoints    int           `group:"Limits" default:"${points}" help:"Points in all groups. The default is the most."`
	MaxPairs     int           `group:"Limits" default:"${pairs}" help:"Must-links and cannot-links. The default is the most."`
	StallTimeout time.Duration `group:"Limits" default:"20s" help:"The longest pause in an upload or a download."`

	NATS         string        `group:"Cluster" placeholder:"URL,..." help:"Use this NATS system, and no data folder."`
	NATSCreds    string        `group:"Cluster" type:"existingfile" placeholder:"FILE" help:"NATS credentials. A user and password go in the URL."`
	NATSCA       string        `group:"Cluster" name:"nats-ca" type:"existingfile" placeholder:"FILE" help:"Certificates to trust, in PEM."`
	NATSCert     string        `group:"Cluster" type:"existingfile" and:"client" placeholder:"FILE" help:"Client certificate."`
	NATSKey      string        `group:"Cluster" type:"existingfile" and:"client" placeholder:"FILE" help:"Its private key."`
	NATSReplicas int           `group:"Cluster" placeholder:"N" help:"Copies, when the streams are first made (default: 3 on a cluster, else 1)."`
	Lease        time.Duration `group:"Cluster" default:"5s" help:"Silence after which a worker's jobs go to another. Use one value everywhere."`

	Healthcheck bool             `env:"-" help:"Ask the server at --addr whether it is ready, and exit with 0 if so."`
	Version     kong.VersionFlag `env:"-" help:"Print the version and exit."`
}

func parserOptions() []kong.Option {
	return []kong.Option{
		kong.Name("segmentd"), kong.Description("An HTTP service that segments pictures."), kong.DefaultEnvars("SEGMENTD"),
		kong.Vars{
			"version": "segmentd " + buildVersion(),
			"cores":   strconv.Itoa(runtime.GOMAXPROCS(0)), // which follows a container's CPU limit
			"pixels":  strconv.FormatInt(codec.DefaultLimits.MaxPixels, 10),
			"json":    humanize.IBytes(constraint.MaxBytes),
			"points":  strconv.Itoa(constraint.MaxPoints),
			"pairs":   strconv.Itoa(constraint.MaxPairs),
		},
	}
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// Validate is called by kong.
func (f *flags) Validate() error {
	if f.Role != "all" && f.NATS == "" {
		return fmt.Errorf("--role %s needs --nats: an embedded store serves one process", f.Role)
	}
	const year = 365 * 24 * time.Hour
	return errors.Join(
		within("workers", f.Workers, 1, 4096),
		within("queue-limit", f.QueueLimit, 1, 1_000_000),
		within("retention", f.Retention, time.Second, 100*year),
		within("job-timeout", f.JobTimeout, time.Millisecond, year),
		within("shutdown-grace", f.ShutdownGrace, 0, year),
		within("stall-timeout", f.StallTimeout, time.Millisecond, time.Hour),
		within("lease", f.Lease, 100*time.Millisecond, time.Hour),
		within("max-upload", f.MaxUpload, 1, 1<<30),
		within("max-pixels", f.MaxPixels, 1, math.MaxInt32),
		within("max-parts", f.MaxParts, 1, 1000),
		within("max-json", f.MaxJSON, 1, constraint.MaxBytes),
		within("max-points", f.MaxPoints, 0, constraint.MaxPoints),
		within("max-pairs", f.MaxPairs, 0, constraint.MaxPairs),
		within("nats-replicas", f.NATSReplicas, 0, 5),
	)
}

func within[T ~int | ~int64](flag string, value, least, most T) error {
	if value < least || value > most {
		return fmt.Errorf("--%s must be from %v to %v, not %v", flag, least, most, value)
	}
	return nil
}

// memoryLimit never exceeds the container's, whatever the flag says.
func (f *flags) memoryLimit(ofContainer memlimit.Provider) (int64, error) {
	const least = 32 << 20
	limit := uint64(f.MemoryLimit)
	container, err := ofContainer()
	if err == nil && container > 0 && (limit == 0 || container < limit) {
		limit = container
	}
	if limit == 0 {
		machine, err := memlimit.FromSystem()
		if err != nil {
			return 0, fmt.Errorf("cannot tell the machine's memory, so give --memory-limit: %w", err)
		}
		limit = machine / 4 * 3
	}
	if limit < least {
		return 0, fmt.Errorf("--memory-limit: %s is too little; give a unit, as in 2GiB", byteSize(limit))
	}
	return int64(limit), nil
}

// byteSize reads 512MiB, 2GB or a plain number of bytes.
type byteSize int64

func (b *byteSize) UnmarshalText(text []byte) error {
	bytes, err := humanize.ParseBytes(string(text))
	if err != nil || bytes > math.MaxInt64 {
		return fmt.Errorf("%q is not a size, such as 512MiB or 2GB", text)
	}
	*b = byteSize(bytes)
	return nil
}

func (b byteSize) String() string { return humanize.IBytes(uint64(b)) }
