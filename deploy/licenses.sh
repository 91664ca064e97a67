#!/bin/sh
# Runs a go-licenses command (check, save or report) on the modules that the two programs link in.
set -eu
cd "$(dirname "$0")/.."
# go-licenses knows the standard library by GOROOT. It also warns of every assembly file, which is noise.
GOROOT=$(go env GOROOT) CGO_ENABLED=0 exec go-licenses "$@" --ignore segmentd --logtostderr=false --stderrthreshold=ERROR ./cmd/server ./cmd/segment
