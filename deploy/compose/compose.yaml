# One node, with its store in a volume.
name: segmentd
include: [monitoring.yaml]

services:
  segmentd:
    extends: {file: server.yaml, service: server}
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["data:/data"]

secrets:
  keys: {file: secrets/keys}

volumes:
  data:
