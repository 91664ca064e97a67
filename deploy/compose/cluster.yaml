# Three NATS nodes, two API servers and two workers, on one host.
name: segmentd-cluster
include: [monitoring.yaml]

x-nats: &nats
  image: nats:2.15-alpine
  restart: unless-stopped
  command: [--config, /etc/nats/nats.conf]
  configs: [{source: nats, target: /etc/nats/nats.conf}]
  healthcheck:
    test: [CMD, wget, -q, --spider, "http://127.0.0.1:8222/healthz"]
    interval: 5s
    retries: 12

x-nats-environment: &nats-environment
  NATS_PASSWORD: ${NATS_PASSWORD:?run deploy/secrets.sh first}
  ROUTE_1: nats://route:${NATS_PASSWORD}@nats-1:6222
  ROUTE_2: nats://route:${NATS_PASSWORD}@nats-2:6222
  ROUTE_3: nats://route:${NATS_PASSWORD}@nats-3:6222

x-server: &server
  extends: {file: server.yaml, service: server}
  depends_on:
    nats-1: {condition: service_healthy}
    nats-2: {condition: service_healthy}
    nats-3: {condition: service_healthy}
  environment:
    SEGMENTD_NATS: nats://segmentd:${NATS_PASSWORD}@nats-1,nats://segmentd:${NATS_PASSWORD}@nats-2,nats://segmentd:${NATS_PASSWORD}@nats-3
    SEGMENTD_NATS_REPLICAS: "3"
  networks:
    default: {aliases: [segmentd]}
  deploy: {replicas: 2}

services:
  nats-1:
    <<: *nats
    environment: {<<: *nats-environment, NODE_NAME: nats-1}
    volumes: ["nats-1:/data"]
  nats-2:
    <<: *nats
    environment: {<<: *nats-environment, NODE_NAME: nats-2}
    volumes: ["nats-2:/data"]
  nats-3:
    <<: *nats
    environment: {<<: *nats-environment, NODE_NAME: nats-3}
    volumes: ["nats-3:/data"]

  api:
    <<: *server
    command: [--role, api, --api-keys-file, /run/secrets/keys]
    secrets: [keys]
    ports: ["127.0.0.1:8080-8081:8080"]
  worker:
    <<: *server
    command: [--role, worker]

configs:
  nats: {file: ../kubernetes/nats.conf}

secrets:
  keys: {file: secrets/keys}

volumes:
  nats-1:
  nats-2:
  nats-3:
