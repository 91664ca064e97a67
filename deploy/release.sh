#!/usr/bin/env bash
# Writes an archive for each target, a .deb for each Linux target, and their checksums, to $DIST (dist).
# Needs go-licenses, dpkg-deb and zip.
set -euo pipefail
cd "$(dirname "$0")/.."
umask 022

version=${1:?usage: deploy/release.sh VERSION [OS/ARCH...]}
targets=("${@:2}")
((${#targets[@]})) || targets=(linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64)
toolchain=$(sed -n 's/^toolchain //p' go.mod)
if [[ $version != 0.0.0* ]] && ! printf '%s\n' "$toolchain" "$(go env GOVERSION)" | sort --version-sort --check=quiet; then
  echo "$(go env GOVERSION) lacks the security fixes of $toolchain, which go.mod names: set GOTOOLCHAIN=auto, or build a trial as version 0.0.0" >&2
  exit 1
fi
dist=$(realpath -m "${DIST:-dist}")
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

# documents FOLDER: the manual, and the licences of all that is linked in.
documents() {
  mkdir -p "$1"
  cp -r README.md LICENSE openapi.yaml docs "$1"
  deploy/licenses.sh save --save_path "$1/third-party"
  install -D -m 644 -t "$1/third-party/libavif" service/codec/libavif/LICENSE*
  chmod -R u+w,go+rX "$1"
}

# package FOLDER: a .deb of an archive's content.
package() {
  local root=$stage/deb-$GOARCH
  install -D -t "$root/usr/bin" "$1"/{segmentd,segment}
  install -D -m 644 -t "$root/usr/lib/systemd/system" deploy/debian/segmentd.service
  install -D -m 600 deploy/debian/default "$root/etc/default/segmentd"
  install -D -t "$root/DEBIAN" deploy/debian/{postinst,prerm,postrm}
  install -D -m 644 LICENSE "$root/usr/share/doc/segmentd/copyright"
  cp -r "$1"/{README.md,openapi.yaml,docs,third-party} "$root/usr/share/doc/segmentd"
  echo /etc/default/segmentd >"$root/DEBIAN/conffiles"
  # To dpkg, 1.0.0~rc1 comes before 1.0.0, and 1.0.0-rc1 after it.
  sed -e "s/@VERSION@/${version//-/\~}/; s/@ARCH@/$GOARCH/; s/@SIZE@/$(du -sk "$root" | cut -f1)/" \
    deploy/debian/control >"$root/DEBIAN/control"
  dpkg-deb --root-owner-group -Zgzip --build "$root" "$dist/segmentd_${version}_$GOARCH.deb"
}

mkdir -p "$dist"
for target in "${targets[@]}"; do
  export GOOS=${target%/*} GOARCH=${target#*/}
  name=segmentd_${version}_${GOOS}_$GOARCH
  deploy/build.sh "$version" "$stage/$name"
  documents "$stage/$name"
  if [[ $GOOS == windows ]]; then
    (cd "$stage" && zip -qr - "$name") >"$dist/$name.zip"
  else
    tar -C "$stage" --owner=0 --group=0 -czf "$dist/$name.tar.gz" "$name"
  fi
  if [[ $GOOS == linux ]]; then package "$stage/$name"; fi
done
(cd "$dist" && sha256sum "segmentd_${version}_"* >SHA256SUMS)
