#!/usr/bin/env bash
# Checks the alert rules, and that the Prometheus, Compose and Kubernetes files load.
source .ci/scratch.sh

promtool check config deploy/prometheus/prometheus.yml
promtool test rules deploy/prometheus/alerts_test.yml

cp -r deploy "$scratch"
cd "$scratch/deploy"
./secrets.sh
docker-compose -f compose/compose.yaml config --quiet
docker-compose -f compose/cluster.yaml config --quiet
kustomize build kubernetes >/dev/null
