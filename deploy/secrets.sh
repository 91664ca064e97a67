#!/bin/sh
# Makes the API key and the passwords for Compose and for Kubernetes. It keeps those that exist.
set -eu
cd "$(dirname "$0")"
umask 077

# It begins with a letter, or NATS would read it as a number.
secret() { echo "s$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')"; }

write() { [ -e "$1" ] || printf '%s\n' "$2" >"$1"; }

mkdir -p compose/secrets kubernetes/secrets
write compose/secrets/keys "$(secret)"
write compose/.env "NATS_PASSWORD=$(secret)
GRAFANA_PASSWORD=$(secret)"
write kubernetes/secrets/keys "$(secret)"
write kubernetes/secrets/nats.env "NATS_PASSWORD=$(secret)"
# Compose mounts the file as it is, for the container's user. Its folder keeps the host's users out.
chmod 644 compose/secrets/keys
