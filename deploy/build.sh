#!/bin/sh
# Builds static segmentd and segment into a folder, for $GOOS and $GOARCH.
set -eu
version=${1:?usage: deploy/build.sh VERSION FOLDER}
folder=${2:?usage: deploy/build.sh VERSION FOLDER}

build() {
  CGO_ENABLED=0 go build -C "$(dirname "$0")/.." -trimpath -ldflags "-s -w -X main.version=$version" \
    -o "$(cd "$folder" && pwd)/$2$(go env GOEXE)" "$1"
}

mkdir -p "$folder"
build ./cmd/server segmentd
build ./cmd/segment segment
