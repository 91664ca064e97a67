#!/usr/bin/env bash
# Makes a release for this machine, unpacks the .deb away from the checkout, and does the main job with it.
source .ci/scratch.sh

version=0.0.0-ci
DIST=$scratch/dist deploy/release.sh "$version" "linux/$(go env GOARCH)"
cd "$scratch"
(cd dist && sha256sum --check SHA256SUMS)
dpkg-deb --extract dist/*.deb root
tar -xzf dist/*.tar.gz
bin=$scratch/root/usr/bin

for program in segmentd segment; do
  cmp "$bin/$program" segmentd_*/$program
  [[ $("$bin/$program" --version) == *"$version"* ]]
  # The container image holds no loader and no libc.
  if ldd "$bin/$program" 2>/dev/null; then
    echo "$program is not static" && exit 1
  fi
done

sed "s|/usr/bin/|$bin/|" root/usr/lib/systemd/system/segmentd.service >segmentd.service
systemd-analyze verify --man=no ./segmentd.service

server=$(free_address)
export SEGMENTD_ADDR=$server SEGMENTD_DATA=$scratch/data
start segmentd "$server/readyz" "$bin/segmentd"
"$bin/segmentd" --healthcheck
curl -fsS -o /dev/null "$server/"
curl -fsS -o photo.png "$server/sample.png"
job=$(curl -fsS -F image=@photo.png "$server/v1/segment?k=5&wait=30" | jq -er 'select(.result.k == 5).id')
curl -fsS -o labels.png "$server/v1/jobs/$job/labels.png"
"$bin/segment" photo.png -k 5 -o out
cmp labels.png out/photo.labels.png
echo "the packaged server and command line give the same five segments"
