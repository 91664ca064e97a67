#!/usr/bin/env bash
# Scrapes a server under load with a real Prometheus. Every panel's query must give a number,
# and every metric that an alert names must exist.
source .ci/scratch.sh

deploy/build.sh dev "$scratch"
server=$(free_address)
start segmentd "$server/readyz" "$scratch/segmentd" --addr "$server" --data "$scratch/data"

cat >"$scratch/prometheus.yml" <<YAML
global: {scrape_interval: 500ms}
scrape_configs:
  - {job_name: segmentd, static_configs: [{targets: ["$server"]}]}
YAML
prometheus=$(free_address)
start prometheus "$prometheus/-/ready" prometheus --config.file "$scratch/prometheus.yml" \
  --storage.tsdb.path "$scratch/tsdb" --web.listen-address "$prometheus"
curl -fsS -o "$scratch/sample.png" "$server/sample.png"

load() {
  local job jobs=()
  for query in method={ncut,ccncut-soc,ccncut-irrq} k=no; do
    curl -sS -o /dev/null -F "image=@$scratch/sample.png" "$server/v1/segment?$query&wait=30" &
    jobs+=($!)
  done
  job=$(curl -fsS -F "image=@$scratch/sample.png" "$server/v1/segment?wait=30" | jq -r .id)
  curl -fsS -o /dev/null -F 'constraints={"box": [100, 100, 200, 200]}' "$server/v1/jobs/$job/refine?wait=30"
  wait "${jobs[@]}"
}

# Prints the queries that give no number.
without_data() {
  while read -r query; do
    curl -sS --data-urlencode "query=${query//\$__rate_interval/1m}" "$prometheus/api/v1/query" |
      jq -e '[.data.result[]? | select(.value[1] != "NaN")] | length > 0' >/dev/null || echo "$query"
  done
}

jq -r '.panels[].targets[]?.expr' deploy/grafana/dashboards/segmentd.json >"$scratch/queries"
[[ -s $scratch/queries ]]
grep -oE 'segmentd_[a-z_]+' deploy/prometheus/alerts.yml | sort -u >>"$scratch/queries"

# Prometheus takes some seconds to begin, and a rate needs two scrapes.
cp "$scratch/queries" "$scratch/left"
until=$((SECONDS + 60))
while [[ -s $scratch/left ]] && ((SECONDS < until)); do
  load
  sleep 1
  without_data <"$scratch/left" >"$scratch/next"
  mv "$scratch/next" "$scratch/left"
done
sed 's/^/no data: /' "$scratch/left"
[[ ! -s $scratch/left ]]
echo "$(wc -l <"$scratch/queries") queries return data"
