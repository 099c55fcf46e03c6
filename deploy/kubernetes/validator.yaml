apiVersion: apps/v1
kind: Deployment
metadata:
  name: validator
  labels: &labels
    app.kubernetes.io/name: errand
    app.kubernetes.io/component: validator
spec:
  # One at a time, since results.db is a SQLite file on one disk. Candidates wait in their queue meanwhile.
  replicas: 1
  strategy: { type: Recreate }
  selector: { matchLabels: *labels }
  template:
    metadata: { labels: *labels }
    spec:
      terminationGracePeriodSeconds: 180
      containers:
        - name: errand
          args: [serve, validator, --host, 0.0.0.0, --port, "9464"]
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { memory: 4Gi }
          volumeMounts:
            - { name: results, mountPath: /var/lib/errand }
      volumes:
        - { name: seed, secret: { secretName: validator, defaultMode: 0440 } }
        - { name: results, persistentVolumeClaim: { claimName: results } }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: results
spec:
  accessModes: [ReadWriteOnce]
  resources: { requests: { storage: 10Gi } }
