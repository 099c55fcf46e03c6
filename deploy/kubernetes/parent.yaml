apiVersion: apps/v1
kind: Deployment
metadata:
  name: parent
  labels: &labels
    app.kubernetes.io/name: errand
    app.kubernetes.io/component: parent
spec:
  replicas: 2
  selector: { matchLabels: *labels }
  template:
    metadata: { labels: *labels }
    spec:
      # Time for a paid call to finish.
      terminationGracePeriodSeconds: 900
      containers:
        - name: errand
          args: [serve, parent, --host, 0.0.0.0, --port, "9464"]
          envFrom:
            - secretRef: { name: keys }
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { memory: 4Gi }
      volumes:
        - { name: seed, secret: { secretName: parent, defaultMode: 0440 } }
