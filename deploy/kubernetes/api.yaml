apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
  replicas: 2
  selector:
    matchLabels: {app: segmentd-api}
  template:
    metadata:
      labels: {app: segmentd-api}
    spec:
      containers:
        - name: segmentd
          args: [--role, api, --api-keys-file, /run/secrets/segmentd/keys]
          volumeMounts:
            - {name: keys, mountPath: /run/secrets/segmentd, readOnly: true}
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {cpu: "2", memory: 4Gi}
          lifecycle:
            # Keeps serving until the Service has stopped sending requests here.
            preStop:
              sleep: {seconds: 5}
      volumes:
        - name: keys
          secret: {secretName: segmentd-keys, defaultMode: 288} # 0440
---
apiVersion: v1
kind: Service
metadata:
  name: api
spec:
  selector: {app: segmentd-api}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: api
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: segmentd-api}
