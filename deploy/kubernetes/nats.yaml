apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: nats
spec:
  serviceName: nats-nodes
  replicas: 3
  # No node is ready until two have met.
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app: segmentd-nats}
  template:
    metadata:
      labels: {app: segmentd-nats}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 1000
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: DoNotSchedule
          labelSelector:
            matchLabels: {app: segmentd-nats}
      containers:
        - name: nats
          image: nats:2.15-alpine
          args: [--config, /etc/nats/nats.conf]
          ports:
            - {name: client, containerPort: 4222}
            - {name: cluster, containerPort: 6222}
            - {name: monitor, containerPort: 8222}
          envFrom:
            - secretRef: {name: nats}
          env:
            - name: NODE_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - {name: ROUTE_1, value: "nats://route:$(NATS_PASSWORD)@nats-0.nats-nodes:6222"}
            - {name: ROUTE_2, value: "nats://route:$(NATS_PASSWORD)@nats-1.nats-nodes:6222"}
            - {name: ROUTE_3, value: "nats://route:$(NATS_PASSWORD)@nats-2.nats-nodes:6222"}
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 2Gi}
          startupProbe:
            httpGet: {path: /healthz, port: monitor}
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: "/healthz?js-enabled-only=true", port: monitor}
          readinessProbe:
            httpGet: {path: "/healthz?js-server-only=true", port: monitor}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/nats}
            - {name: data, mountPath: /data}
      volumes:
        - name: config
          configMap: {name: nats}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 50Gi}
---
# For the nodes to find each other, before they are ready.
apiVersion: v1
kind: Service
metadata:
  name: nats-nodes
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app: segmentd-nats}
  ports:
    - {name: cluster, port: 6222}
---
apiVersion: v1
kind: Service
metadata:
  name: nats
spec:
  selector: {app: segmentd-nats}
  ports:
    - {name: client, port: 4222}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: nats
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: segmentd-nats}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: nats
spec:
  podSelector:
    matchLabels: {app: segmentd-nats}
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - {key: app, operator: In, values: [segmentd-api, segmentd-worker, segmentd-nats]}
