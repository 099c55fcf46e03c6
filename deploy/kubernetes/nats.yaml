apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: nats
  labels: &labels
    app.kubernetes.io/name: nats
spec:
  serviceName: nats
  replicas: 3
  # No node is healthy until two are up.
  podManagementPolicy: Parallel
  selector: { matchLabels: *labels }
  template:
    metadata: { labels: *labels }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: DoNotSchedule
          nodeTaintsPolicy: Honor
          labelSelector: { matchLabels: *labels }
      containers:
        - name: nats
          image: nats:2.15.1-alpine
          args: [--config, /etc/nats/nats.conf]
          env:
            - { name: SERVER_NAME, valueFrom: { fieldRef: { fieldPath: metadata.name } } }
            - { name: SECRET, valueFrom: { secretKeyRef: { name: routes, key: PASSWORD } } }
            # NATS reads a variable as config, hence the inner quotes.
            - { name: ROUTE_PASSWORD, value: '"$(SECRET)"' }
            - name: ROUTES
              value: >-
                ["nats://route:$(SECRET)@nats-0.nats:6222",
                "nats://route:$(SECRET)@nats-1.nats:6222",
                "nats://route:$(SECRET)@nats-2.nats:6222"]
            - { name: GOMEMLIMIT, value: 3GiB }
          ports:
            - { name: client, containerPort: 4222 }
            - { name: routes, containerPort: 6222 }
            - { name: monitor, containerPort: 8222 }
          # Passes once this node's streams have caught up, so a rolling update waits for that.
          startupProbe:
            httpGet: { path: /healthz, port: monitor }
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 180
          readinessProbe:
            httpGet: { path: "/healthz?js-server-only=true", port: monitor }
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: "/healthz?js-enabled-only=true", port: monitor }
            periodSeconds: 30
            timeoutSeconds: 5
          resources:
            requests: { cpu: 500m, memory: 1Gi }
            limits: { memory: 4Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: config, mountPath: /etc/nats, readOnly: true }
            - { name: data, mountPath: /data }
      volumes:
        - { name: config, configMap: { name: nats } }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources: { requests: { storage: 50Gi } }
---
apiVersion: v1
kind: Service
metadata:
  name: nats
spec:
  clusterIP: None
  # The nodes must find each other before any is ready.
  publishNotReadyAddresses: true
  selector: { app.kubernetes.io/name: nats }
  ports:
    - { name: client, port: 4222 }
    - { name: routes, port: 6222 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: nats
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: nats }
