# One image for all the services. From the repository's root: docker build -f deploy/Dockerfile -t errand:local .

FROM node:24-trixie-slim AS build
WORKDIR /opt/errand
COPY . .
# With no lockfile beside it, the launcher does not go on to install the development tools.
RUN npx --yes pnpm@10.34.9 install --frozen-lockfile --prod && rm pnpm-lock.yaml
RUN ERRAND_CACHE=cache node bin/errand.js --version && mv cache/builds/* build && chmod -R a+rX .

FROM node:24-trixie-slim
# Python and bash are offered only where the container may make user namespaces. See docs/sandbox.md.
RUN apt-get update && apt-get install -y --no-install-recommends bubblewrap python3-bs4 && rm -r /var/lib/apt/lists
COPY --from=build /opt/errand /opt/errand
# Writable by group 0, so that any user id will do.
RUN install -d -m 770 /var/lib/errand
ENV ERRAND_BUILD=/opt/errand/build ERRAND_HOME=/var/lib/errand ERRAND_CACHE=/tmp/errand
USER 1000:0
WORKDIR /opt/errand
# The bundle is started directly, because the build stage has already done the work of bin/errand.js.
ENTRYPOINT ["node", "--disable-warning=ExperimentalWarning", "/opt/errand/build/cli.mjs"]
