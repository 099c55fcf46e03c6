// Delays every byte by half a round trip in each direction, and then ends TLS in front of the scripted server.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { createServer as createTlsServer } from "node:tls";
import { answer, settingsOfChild } from "../child.js";

const { key, cert, port, roundTripMs } = settingsOfChild();
let connections = 0;

/** @type {(port: number) => import("node:net").Socket} */
const dial = (port) => connect({ port, host: "127.0.0.1", noDelay: true });

/** @type {(server: import("node:net").Server) => Promise<number>} */
async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

/** @type {(from: import("node:net").Socket, to: import("node:net").Socket) => void} */
function delay(from, to) {
  from.on("data", (bytes) => setTimeout(() => to.write(bytes), roundTripMs / 2));
  from.on("close", () => setTimeout(() => to.end(), roundTripMs / 2)).on("error", () => {});
}

const tlsPort = await listen(
  createTlsServer({ key: readFileSync(key), cert: readFileSync(cert), noDelay: true }, (near) => {
    const far = dial(port).on("error", () => near.destroy());
    near.on("error", () => far.destroy());
    near.pipe(far).pipe(near);
  }),
);

const ownPort = await listen(
  createServer({ noDelay: true }, (near) => {
    connections++;
    near.on("error", () => {});
    // TCP's own handshake takes a round trip.
    setTimeout(() => {
      const far = dial(tlsPort);
      delay(near, far);
      delay(far, near);
    }, roundTripMs);
  }),
);

answer({ url: () => `https://127.0.0.1:${ownPort}/v1`, connections: () => connections });
