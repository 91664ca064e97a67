# What the API servers and the workers share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
    spec:
      automountServiceAccountToken: false
      # Service links would set SEGMENTD_* variables of their own.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: segmentd
          image: segmentd
          ports:
            - {name: http, containerPort: 8080}
          envFrom:
            - secretRef: {name: nats}
          env:
            - name: SEGMENTD_NATS
              value: nats://segmentd:$(NATS_PASSWORD)@nats
            - {name: SEGMENTD_NATS_REPLICAS, value: "3"}
            # The workers' limit. An API server refuses at once a job that could never fit it.
            - {name: SEGMENTD_MEMORY_LIMIT, value: 4GiB}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {}
