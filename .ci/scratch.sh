#!/usr/bin/env bash
# Source this for a scratch folder, and for servers on loopback that end with the script.
set -euo pipefail

scratch=$(mktemp -d)
started=()

finish() {
  local status=$?
  if ((${#started[@]})); then
    kill "${started[@]}" 2>/dev/null || true
    wait
    ((status == 0)) || tail -n 20 "$scratch"/*.log
  fi
  rm -rf "$scratch"
}
trap finish EXIT

free_address() {
  python -c 'import socket; print("%s:%d" % socket.create_server(("127.0.0.1", 0)).getsockname())'
}

# start NAME READY_URL COMMAND...
start() {
  "${@:3}" >"$scratch/$1.log" 2>&1 &
  started+=($!)
  for _ in {1..300}; do
    curl -fs -o /dev/null "$2" && return
    sleep 0.2
  done
  echo "$1 did not get ready" >&2
  return 1
}
