# docs/deploying.md has the steps.
name: errand

x-errand: &errand
  image: errand:local
  pull_policy: never
  # Compose mounts a secret with its owner and mode, so only that owner can read a seed.
  user: "${ERRAND_UID:?put the id of the user who owns secrets/ in .env}:0"
  init: true
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  mem_limit: 4g
  logging: &logging { driver: local }
  # Compose stops in the reverse order, so the guard is there to record what the others finish.
  depends_on: [host-guard]
  healthcheck:
    test: [CMD, node, -e, "fetch('http://127.0.0.1:9464/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
    interval: 15s
    start_period: 30s

x-environment: &environment
  ERRAND_URL: nats://nats:4222
  ERRAND_CREDS: /run/secrets/seed

x-configured: &configured
  <<: *environment
  ERRAND_CONFIG: /etc/errand/errand.yaml

services:
  nats:
    image: nats:2.15.1-alpine
    command: [--config, /etc/nats/nats.conf]
    restart: unless-stopped
    logging: *logging
    ports: ["127.0.0.1:4222:4222"]
    volumes: ["bus:/data", "./nats/single.conf:/etc/nats/nats.conf:ro"]
    secrets: [{ source: users, target: /etc/nats/users.conf }]

  host-guard:
    <<: *errand
    build: { context: .., dockerfile: deploy/Dockerfile }
    command: serve host-guard --host 0.0.0.0 --port 9464
    environment: *configured
    secrets: [{ source: host-guard, target: seed }]
    # The folder, since a mounted file goes stale when an editor replaces it.
    volumes: ["./config:/etc/errand:ro"]
    depends_on: [nats]
    mem_limit: 2g
    stop_grace_period: 1m

  parent:
    <<: *errand
    command: serve parent --host 0.0.0.0 --port 9464
    environment: *environment
    env_file: secrets/keys.env
    secrets: [{ source: parent, target: seed }]
    # Time for a paid call to finish.
    stop_grace_period: 15m

  worker:
    <<: *errand
    command: serve worker --pool general --host 0.0.0.0 --port 9464
    environment: *configured
    env_file: secrets/keys.env
    secrets: [{ source: worker, target: seed }]
    volumes: ["./config:/etc/errand:ro"]
    stop_grace_period: 15m

  validator:
    <<: *errand
    command: serve validator --host 0.0.0.0 --port 9464
    environment: *environment
    secrets: [{ source: validator, target: seed }]
    volumes: ["results:/var/lib/errand"]
    stop_grace_period: 3m

  # Optional. COMPOSE_PROFILES=gateway in .env turns it on.
  gateway:
    <<: *errand
    profiles: [gateway]
    command: serve gateway --host 0.0.0.0 --port 9464
    environment: *configured
    env_file: [{ path: secrets/gateway.env, required: false }]
    secrets: [{ source: gateway, target: seed }]
    volumes: ["./config:/etc/errand:ro"]
    ports: ["127.0.0.1:7071:7071"]

  prometheus:
    image: prom/prometheus:v3.5.0
    command: [--config.file=/etc/prometheus/compose.yaml, --storage.tsdb.path=/prometheus]
    restart: unless-stopped
    logging: *logging
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["metrics:/prometheus", "./prometheus:/etc/prometheus:ro"]

  grafana:
    image: grafana/grafana:12.1.1
    restart: unless-stopped
    logging: *logging
    ports: ["127.0.0.1:3000:3000"]
    # Anyone on this machine may look, and nobody can log in.
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/errand.json
    volumes:
      - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/errand.yaml:ro
      - ./grafana/provider.yaml:/etc/grafana/provisioning/dashboards/errand.yaml:ro
      - ./grafana/dashboard.json:/etc/grafana/dashboards/errand.json:ro

  # tar over all that is worth keeping, for backup and restore. `up` does not start it.
  archive:
    image: nats:2.15.1-alpine
    profiles: [tools]
    entrypoint: [tar, -C, /state, -f, "-"]
    network_mode: none
    logging: { driver: none }
    volumes: ["bus:/state/bus", "results:/state/results"]

secrets:
  users: { file: secrets/users.conf }
  host-guard: { file: secrets/host-guard.nk }
  parent: { file: secrets/parent.nk }
  worker: { file: secrets/worker.nk }
  validator: { file: secrets/validator.nk }
  gateway: { file: secrets/gateway.nk }

volumes:
  bus:
  results:
  metrics:
