import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { Child } from "../child.js";
import { scratchFolder } from "../scratch.js";

export const ROUND_TRIP_MS = 50;

/** The scripted server behind TLS and a slow network. Processes that start while it is open trust its certificate. */
export class DistantModel {
  url = "";
  #proxy;
  #trustedBefore = process.env.NODE_EXTRA_CA_CERTS;

  /**
   * @param {import("./model.js").Model} model
   * @returns {Promise<DistantModel>}
   */
  static async start(model) {
    const folder = scratchFolder();
    const [key, cert] = [join(folder, "key.pem"), join(folder, "cert.pem")];
    const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=bench";
    const names = ["-addext", "subjectAltName=IP:127.0.0.1"];
    execFileSync("openssl", [...request.split(" "), ...names, "-keyout", key, "-out", cert], { stdio: "ignore" });
    const distant = new DistantModel();
    const settings = { key, cert, port: new URL(model.url).port, roundTripMs: ROUND_TRIP_MS };
    distant.#proxy = new Child(new URL("proxy.js", import.meta.url), settings);
    distant.url = await distant.#proxy.call("url");
    process.env.NODE_EXTRA_CA_CERTS = cert;
    return distant;
  }

  /** @returns {Promise<number>} how many connections have been opened so far */
  connections() {
    return this.#proxy.call("connections");
  }

  /** @returns {Promise<void>} */
  close() {
    if (this.#trustedBefore) process.env.NODE_EXTRA_CA_CERTS = this.#trustedBefore;
    else delete process.env.NODE_EXTRA_CA_CERTS;
    return this.#proxy.kill();
  }
}
