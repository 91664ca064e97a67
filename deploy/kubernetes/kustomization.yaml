apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: segmentd

resources:
  - namespace.yaml
  - nats.yaml
  - api.yaml
  - worker.yaml

patches:
  - path: server.patch.yaml
    target: {kind: Deployment}

# Name the image that you built and pushed.
images:
  - name: segmentd
    newName: segmentd
    newTag: latest

configMapGenerator:
  - name: nats
    files: [nats.conf]

# deploy/secrets.sh writes these files.
secretGenerator:
  - name: segmentd-keys
    files: [secrets/keys]
  - name: nats
    envs: [secrets/nats.env]
