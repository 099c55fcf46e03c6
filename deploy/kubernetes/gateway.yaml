apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
  labels: &labels
    app.kubernetes.io/name: errand
    app.kubernetes.io/component: gateway
spec:
  replicas: 2
  selector: { matchLabels: *labels }
  template:
    metadata: { labels: *labels }
    spec:
      containers:
        - name: errand
          args: [serve, gateway, --host, 0.0.0.0, --port, "9464"]
          env:
            - { name: ERRAND_CONFIG, value: /etc/errand/errand.yaml }
          envFrom:
            - secretRef: { name: gateway-env }
          ports:
            - { name: api, containerPort: 7071 }
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { memory: 4Gi }
          volumeMounts:
            - { name: config, mountPath: /etc/errand, readOnly: true }
      volumes:
        - { name: seed, secret: { secretName: gateway, defaultMode: 0440 } }
        - { name: config, configMap: { name: errand } }
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  selector: { app.kubernetes.io/name: errand, app.kubernetes.io/component: gateway }
  ports:
    - { name: api, port: 7071, targetPort: api }
