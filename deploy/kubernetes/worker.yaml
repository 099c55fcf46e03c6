apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker-general
  labels: &labels
    app.kubernetes.io/name: errand
    app.kubernetes.io/component: worker
    app.kubernetes.io/instance: general
spec:
  # No replicas: scaling.yaml sets them.
  selector: { matchLabels: *labels }
  template:
    metadata: { labels: *labels }
    spec:
      # Time for a paid call to finish.
      terminationGracePeriodSeconds: 900
      containers:
        - name: errand
          args: [serve, worker, --pool, general, --host, 0.0.0.0, --port, "9464"]
          env:
            - { name: ERRAND_CONFIG, value: /etc/errand/errand.yaml }
          envFrom:
            - secretRef: { name: keys }
          resources:
            requests: { cpu: 500m, memory: 1Gi }
            limits: { memory: 4Gi }
          volumeMounts:
            - { name: config, mountPath: /etc/errand, readOnly: true }
      volumes:
        - { name: seed, secret: { secretName: worker, defaultMode: 0440 } }
        - { name: config, configMap: { name: errand } }
