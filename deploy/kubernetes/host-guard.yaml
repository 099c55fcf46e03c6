apiVersion: apps/v1
kind: Deployment
metadata:
  name: host-guard
  labels: &labels
    app.kubernetes.io/name: errand
    app.kubernetes.io/component: host-guard
spec:
  replicas: 2
  selector: { matchLabels: *labels }
  template:
    metadata: { labels: *labels }
    spec:
      terminationGracePeriodSeconds: 60
      containers:
        - name: errand
          args: [serve, host-guard, --host, 0.0.0.0, --port, "9464"]
          env:
            - { name: ERRAND_CONFIG, value: /etc/errand/errand.yaml }
          resources:
            requests: { cpu: 500m, memory: 512Mi }
            limits: { memory: 2Gi }
          volumeMounts:
            - { name: config, mountPath: /etc/errand, readOnly: true }
      volumes:
        - { name: seed, secret: { secretName: host-guard, defaultMode: 0440 } }
        - { name: config, configMap: { name: errand } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: host-guard
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: errand, app.kubernetes.io/component: host-guard }
