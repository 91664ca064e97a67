# One node, with its store in a volume.
name: segmentd
include: [monitoring.yaml]

services:
  segmentd:
    extends: {file: server.yaml, service: server}
    command: [--api-keys-file, /run/secrets/keys]
    secrets: [keys]
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["data:/data"]

secrets:
  keys: {file: secrets/keys}

volumes:
  data:
