# docs/deploying.md has the steps. This file is above kubernetes/ because kustomize reads nothing outside its folder.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: errand

images:
  - { name: errand, newName: errand, newTag: local }

resources:
  - kubernetes/namespace.yaml
  - kubernetes/nats.yaml
  - kubernetes/host-guard.yaml
  - kubernetes/parent.yaml
  - kubernetes/worker.yaml
  - kubernetes/validator.yaml
  - kubernetes/prometheus.yaml
  # The gateway is optional. To run it, uncomment the next line and the last two.
  # - kubernetes/gateway.yaml
  # Needs KEDA. Without it, take this line out and scale workers by hand.
  - kubernetes/scaling.yaml

patches:
  - path: kubernetes/service.patch.yaml
    target: { kind: Deployment, labelSelector: app.kubernetes.io/name=errand }

configMapGenerator:
  - name: errand
    files: [config/errand.yaml]
    # Keeping its name lets an edit reach the guards with no restart.
    options: { disableNameSuffixHash: true }
  - name: nats
    files: [nats.conf=nats/cluster.conf, secrets/users.conf]
  - name: prometheus
    files: [prometheus/kubernetes.yaml, prometheus/rules.yaml, prometheus/alerts.yaml]

secretGenerator:
  - { name: host-guard, files: [seed=secrets/host-guard.nk] }
  - { name: parent, files: [seed=secrets/parent.nk] }
  - { name: worker, files: [seed=secrets/worker.nk] }
  - { name: validator, files: [seed=secrets/validator.nk] }
  - { name: keys, envs: [secrets/keys.env] }
  - { name: routes, envs: [secrets/routes.env] }
  # - { name: gateway, files: [seed=secrets/gateway.nk] }
  # - { name: gateway-env, envs: [secrets/gateway.env] }
