apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: worker-general
spec:
  scaleTargetRef: { name: worker-general }
  # At least one, since the rule learns a worker's slots from the workers.
  minReplicaCount: 1
  maxReplicaCount: 20
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus.errand:9090
        query: pool:errand_workers:needed{pool="general"}
        # How full each worker should be.
        threshold: "0.75"
        # With no figure, keep the workers that there are.
        ignoreNullValues: "false"
