# Lay this over compose.yaml for TLS on the bus, with tls.crt, tls.key and ca.crt in secrets/.
x-tls: &tls
  environment:
    ERRAND_URL: tls://nats:4222
    NODE_EXTRA_CA_CERTS: /run/secrets/ca
  secrets: [ca]

services:
  nats:
    command: --config /etc/nats/nats.conf --tls --tlscert /run/secrets/certificate --tlskey /run/secrets/key
    secrets: [certificate, key]
  host-guard: *tls
  parent: *tls
  worker: *tls
  validator: *tls
  gateway: *tls

secrets:
  ca: { file: secrets/ca.crt }
  certificate: { file: secrets/tls.crt }
  key: { file: secrets/tls.key }
