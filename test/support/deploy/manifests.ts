// What Compose and Kubernetes would start, as `{ service, host, image, args, env, mounts }`. `mounts` leads from a path
// in the container to one on this machine.
import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseAllDocuments } from "yaml";
import { writeFiles } from "../project.ts";
import { output } from "./programs.ts";

export async function composeModel(deploy, ...files) {
  const args = [...files.flatMap((file) => ["-f", file]), "--profile", "*", "config", "--format", "json"];
  return JSON.parse(await output("docker-compose", args, { cwd: deploy }));
}

export function composeContainer({ services, secrets }, service, state, host = service) {
  const { image, entrypoint, command, environment, volumes = [], secrets: granted = [] } = services[service];
  const mounts = [
    ...volumes.map(({ type, source, target }) => [target, type === "bind" ? source : volume(state, source)]),
    ...granted.map(({ source, target }) => [resolve("/run/secrets", target), secrets[source].file]),
  ];
  return { service, host, image, args: command ?? entrypoint, env: environment, mounts: Object.fromEntries(mounts) };
}

export async function kubernetesObjects(deploy) {
  return parseAllDocuments(await output("kustomize", ["build", deploy])).map((document) => document.toJS());
}

export function kubernetesContainers(objects, state) {
  function data(kind, name) {
    const found = objects.find((object) => object.kind === kind && object.metadata.name === name);
    const decode = (value) => (kind === "Secret" ? atob(value) : value);
    return Object.fromEntries(Object.entries(found.data).map(([key, value]) => [key, decode(value)]));
  }

  function environment({ env = [], envFrom = [] }, pod) {
    const all = Object.assign({}, ...envFrom.map(({ secretRef }) => data("Secret", secretRef.name)));
    for (const { name, value, valueFrom: { secretKeyRef, fieldRef } = {} } of env) {
      if (fieldRef) all[name] = { "metadata.name": pod }[fieldRef.fieldPath];
      else if (secretKeyRef) all[name] = data("Secret", secretKeyRef.name)[secretKeyRef.key];
      else all[name] = value.replaceAll(/\$\((\w+)\)/g, (reference, earlier) => all[earlier] ?? reference);
    }
    return all;
  }

  function mount({ name, mountPath }, volumes, pod) {
    const { secret, configMap, persistentVolumeClaim } = volumes.find((one) => one.name === name) ?? {};
    const folder = volume(state, persistentVolumeClaim?.claimName ?? `${name}-${pod}`);
    if (secret) writeFiles(folder, data("Secret", secret.secretName));
    if (configMap) writeFiles(folder, data("ConfigMap", configMap.name));
    return [mountPath, folder];
  }

  return objects
    .filter(({ spec }) => spec?.template)
    .flatMap(({ metadata: { name, labels }, spec: { replicas = 1, serviceName, template } }) =>
      Array.from({ length: replicas }, (_, i) => {
        const [pod, { containers, volumes }] = [`${name}-${i}`, template.spec];
        const [container] = containers;
        return {
          ...container,
          service: labels["app.kubernetes.io/component"] ?? name,
          labels: template.metadata.labels,
          host: serviceName ? `${pod}.${serviceName}` : pod,
          env: environment(container, pod),
          mounts: Object.fromEntries(container.volumeMounts.map((one) => mount(one, volumes, pod))),
        };
      }),
    );
}

function volume(state, name) {
  mkdirSync(join(state, name), { recursive: true });
  return join(state, name);
}
