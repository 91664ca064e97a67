#!/usr/bin/env bash
# Source this to get the tools of the checks on PATH. It installs them into a cache folder, once.
# It needs Debian, Go and micromamba; and root, if one of the system's packages is missing.

tools=${XDG_CACHE_HOME:-$HOME/.cache}/segmentd-ci
export PATH=$tools/python/bin:$tools/programs/bin:$tools/prometheus/usr/bin:$PATH

# A registry's time-out is no fault of the change.
retry() { "$@" || { sleep 5 && "$@"; }; }

# conda NAME ARGUMENT...: an environment, made anew whenever its list changes.
conda() {
  local prefix=$tools/$1
  shift
  [[ -f $prefix/installed && $(<"$prefix/installed") == "$*" ]] && return
  rm -rf "$prefix"
  retry micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@"
  echo "$*" >"$prefix/installed"
}

debian() {
  local missing=() need
  for need in chromium curl gcc git jq zip node:nodejs npm systemd-analyze:systemd; do
    command -v "${need%:*}" >/dev/null || missing+=("${need#*:}")
  done
  ((${#missing[@]} == 0)) && [[ -x $tools/prometheus/usr/bin/promtool ]] && return
  retry apt-get update -qq
  DEBIAN_FRONTEND=noninteractive retry apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
  # Unpacked, since installing it would start a service. conda-forge's build has no promtool.
  (cd "$tools" && retry apt-get download -qq -o APT::Sandbox::User=root prometheus &&
    dpkg-deb --extract prometheus_*.deb prometheus && rm prometheus_*.deb)
}

mkdir -p "$tools"
debian &
debian_job=$!
# Without its dependencies: go-licenses would bring another Go.
conda programs --no-deps golangci-lint=2.12.2 go-licenses=2.0.1 kustomize=5.8.1 docker-compose=5.5.1 shellcheck=0.11.0
conda python python=3.12 mypy=1.20.0 ruff=0.16.9 numpy=2.5.4 pillow=12.3.0 pycocotools=2.0.11 shapely=2.2.0 requests=2.34.2
wait "$debian_job"
