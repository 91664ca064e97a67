// Package libavif decodes AVIF with libavif and libaom, compiled to WebAssembly and run in a sandbox.
//
// The module is the one that github.com/gen2brain/avif ships, under the licences beside it. That
// package is not imported because, without a build tag, it loads the system's libavif at start-up.
// It also puts no bound on memory, and returns a blank picture where the AV1 data is damaged.
package libavif

import (
	"bytes"
	"compress/gzip"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"image"
	"io"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

//go:generate sh -c "go mod download github.com/gen2brain/avif && cat \"$(go list -m -f '{{.Dir}}' github.com/gen2brain/avif)/lib/decode.wasm.gz\" > decode.wasm.gz"
//go:embed decode.wasm.gz
var compressedModule []byte

// The memory that a pixel may take in the sandbox: YUVA planes, libaom's work space and two RGBA pictures.
// Photos in 4:2:0 take about 22 and 33 bytes; the rest is for full chroma and alpha.
const (
	BytesPer8BitPixel = 48
	BytesPerDeepPixel = 68
	// SetupBytes is for compiling the WebAssembly module.
	SetupBytes = 36 << 20
)

var wasm = sync.OnceValues(func() ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(compressedModule))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
})

// machineCode keeps what the first picture compiled for the later ones.
var machineCode = sync.OnceValue(wazero.NewCompilationCache)

// compiling makes pictures that come together wait for one compilation.
var compiling sync.Mutex

var errUndecodable = errors.New("its AV1 data does not decode")

// Decode returns the first frame, which must have the given size, as *image.RGBA or *image.RGBA64.
func Decode(data []byte, width, height int, bytesPerPixel int64) (image.Image, error) {
	const pageBytes, maxPages, baseBytes = 64 << 10, 1 << 16, 16 << 20
	pages := min(maxPages, (baseBytes+2*int64(len(data))+bytesPerPixel*int64(width)*int64(height))/pageBytes)
	ctx := context.Background()
	runtime := wazero.NewRuntimeWithConfig(ctx,
		wazero.NewRuntimeConfig().WithCompilationCache(machineCode()).WithMemoryLimitPages(uint32(pages)).WithMemoryCapacityFromMax(true))
	defer runtime.Close(ctx)
	code, err := wasm()
	if err != nil {
		return nil, err
	}
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, runtime); err != nil {
		return nil, err
	}
	compiling.Lock()
	compiled, err := runtime.CompileModule(ctx, code)
	compiling.Unlock()
	if err != nil {
		return nil, err
	}
	module, err := runtime.InstantiateModule(ctx, compiled, wazero.NewModuleConfig())
	if err != nil {
		return nil, err
	}
	return (&sandbox{ctx: ctx, module: module}).decode(data, width, height)
}

// sandbox calls into the module, and keeps the first error.
type sandbox struct {
	ctx    context.Context
	module api.Module
	err    error
}

// call runs a function that returns 0 when it fails.
func (s *sandbox) call(name string, args ...uint64) uint64 {
	if s.err != nil {
		return 0
	}
	results, err := s.module.ExportedFunction(name).Call(s.ctx, args...)
	if err != nil || uint32(results[0]) == 0 {
		s.err = errUndecodable
		return 0
	}
	return uint64(uint32(results[0]))
}

func (s *sandbox) word(address uint64) int {
	value, _ := s.module.Memory().ReadUint32Le(uint32(address))
	return int(value)
}

func (s *sandbox) decode(data []byte, width, height int) (image.Image, error) {
	memory := s.module.Memory()
	input, facts := s.call("malloc", uint64(len(data))), s.call("malloc", 24)
	widthAt, heightAt, depthAt, framesAt, delayAt := facts, facts+4, facts+8, facts+12, facts+16
	run := func(headerOnly, output uint64) {
		s.call("decode", input, uint64(len(data)), headerOnly, 0, widthAt, heightAt, depthAt, framesAt, delayAt, output)
	}
	memory.Write(uint32(input), data)
	if run(1, 0); s.err != nil {
		return nil, s.err
	}
	if s.word(widthAt) != width || s.word(heightAt) != height {
		return nil, fmt.Errorf("its picture is %dx%d, and its header says %dx%d", s.word(widthAt), s.word(heightAt), width, height)
	}
	deep, stride := s.word(depthAt) > 8, 4*width
	if deep {
		stride *= 2
	}
	output := s.call("malloc", uint64(stride*height))
	// The module reports success even if no frame decodes, but it writes the delay only after one has.
	const unwritten = -1
	memory.WriteFloat64Le(uint32(delayAt), unwritten)
	run(0, output)
	delay, _ := memory.ReadFloat64Le(uint32(delayAt))
	pix, ok := memory.Read(uint32(output), uint32(stride*height))
	if s.err != nil || delay == unwritten || !ok {
		return nil, errUndecodable
	}
	pix, bounds := bytes.Clone(pix), image.Rect(0, 0, width, height)
	if !deep {
		return &image.RGBA{Pix: pix, Stride: stride, Rect: bounds}, nil
	}
	for i := 0; i < len(pix); i += 2 {
		pix[i], pix[i+1] = pix[i+1], pix[i]
	}
	return &image.RGBA64{Pix: pix, Stride: stride, Rect: bounds}, nil
}
