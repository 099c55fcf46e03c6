apiVersion: v1
kind: Namespace
metadata:
  name: errand
  labels:
    pod-security.kubernetes.io/enforce: restricted
