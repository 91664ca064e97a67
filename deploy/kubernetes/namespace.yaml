apiVersion: v1
kind: Namespace
metadata:
  name: segmentd
  labels:
    pod-security.kubernetes.io/enforce: restricted
