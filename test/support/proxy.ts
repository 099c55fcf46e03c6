import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createServer as createTlsServer } from "node:tls";
import { onTestFinished } from "vitest";

/** A name that only the proxy below can resolve. */
export const INNER_HOST = "models.test";
export const PROXY_PASSWORD = "p@ss/w0rd-of-the-proxy";
export const PROXY_CREDENTIALS = btoa(`ann:${PROXY_PASSWORD}`);

/** A new CA, and a certificate that it signed for 127.0.0.1 and INNER_HOST. Each of the three is a path. */
export function makeCertificates() {
  const folder = mkdtempSync(join(tmpdir(), "errand-ca-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const issue = (name, more) => {
    const line = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=${name}`;
    execFileSync("openssl", `${line} -keyout ${name}.key -out ${name}.pem${more}`.split(" "), {
      cwd: folder,
      stdio: "ignore",
    });
  };
  issue("ca", "");
  issue("server", ` -CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1,DNS:${INNER_HOST}`);
  return { ca: join(folder, "ca.pem"), cert: join(folder, "server.pem"), key: join(folder, "server.key") };
}

/** Listens on loopback until the test ends, and gives the port. */
export async function listen(server) {
  const sockets = new Set();
  server.on("connection", (socket) => sockets.add(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}

function splice(near, port) {
  const far = connect(Number(port), "127.0.0.1");
  for (const [from, to] of [
    [near, far],
    [far, near],
  ])
    from.on("error", () => to.destroy()).pipe(to);
}

/** Puts TLS in front of a server on loopback, and gives its port. */
export const withTls = (url, { cert, key }) =>
  listen(
    createTlsServer({ cert: readFileSync(cert), key: readFileSync(key) }, (near) => splice(near, new URL(url).port)),
  );

/** A proxy that wants a password, and takes every host for 127.0.0.1. `seen` lists what it let through. */
export async function startProxy() {
  const seen = [];
  const admits = ({ method, url, headers }) =>
    headers["proxy-authorization"] === `Basic ${PROXY_CREDENTIALS}` && seen.push(`${method} ${url}`);
  const server = createServer((incoming, response) => {
    if (!admits(incoming)) return response.writeHead(407).end();
    const { port, pathname, search } = new URL(incoming.url);
    const { "proxy-authorization": _, ...headers } = incoming.headers;
    const onward = request({ host: "127.0.0.1", port, path: pathname + search, method: incoming.method, headers });
    onward.on("response", (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)));
    incoming.pipe(onward.on("error", () => response.destroy()));
  }).on("connect", (incoming, socket) => {
    if (!admits(incoming)) return socket.on("error", () => {}).end("HTTP/1.1 407 Who is there\r\n\r\n");
    socket.write("HTTP/1.1 200 Open\r\n\r\n");
    splice(socket, incoming.url.split(":").at(-1));
  });
  const address = `127.0.0.1:${await listen(server)}`;
  return { seen, address, url: `http://ann:${encodeURIComponent(PROXY_PASSWORD)}@${address}` };
}
