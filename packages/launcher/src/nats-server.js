import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fetchOnce, proven, run, SetupError, which } from "./programs.js";

const RELEASE = "v2.15.1";
const RELEASES = "https://github.com/nats-io/nats-server/releases/download";

/** @type {import("./programs.js").Source} */
const debian = {
  name: "this system's apt repository",
  fetch(folder) {
    const download = (/** @type {string[]} */ options) =>
      run("apt-get", [...options, "download", "nats-server"], { cwd: folder });
    try {
      download([]);
    } catch {
      // A new machine has no package lists, and only root may update the system's: keep a private set.
      const lists = join(folder, "lists");
      mkdirSync(join(lists, "partial"), { recursive: true });
      const options = ["-o", `Dir::State::Lists=${lists}`, "-o", `Dir::Cache=${lists}`, "-o", "Debug::NoLocking=1"];
      run("apt-get", [...options, "update"]);
      download(options);
      rmSync(lists, { recursive: true });
    }
    const [archive = ""] = readdirSync(folder);
    run("dpkg", ["-x", archive, "."], { cwd: folder });
    const [sbin, bin] = [join(folder, "usr/sbin/nats-server"), join(folder, "usr/bin/nats-server")];
    return proven(existsSync(sbin) ? sbin : bin);
  },
};

/**
 * @param {string} releases the address under which the release files lie
 * @param {typeof fetch} [get]
 * @returns {import("./programs.js").Source}
 */
export function makersRelease(releases, get = fetch) {
  const name = `nats-server-${RELEASE}-${process.platform}-${process.arch === "x64" ? "amd64" : process.arch}`;
  const download = async (/** @type {string} */ file) => {
    const response = await get(`${releases}/${RELEASE}/${file}`);
    if (!response.ok) throw new SetupError(`${response.url} answered ${response.status}`);
    return Buffer.from(await response.arrayBuffer());
  };
  return {
    name: `its makers' ${RELEASE} release`,
    async fetch(folder) {
      const [archive, sums] = await Promise.all([download(`${name}.tar.gz`), download("SHA256SUMS")]);
      const sum = createHash("sha256").update(archive).digest("hex");
      if (!sums.includes(`${sum}  ${name}.tar.gz`)) throw new SetupError(`${name}.tar.gz does not match SHA256SUMS`);
      writeFileSync(join(folder, "release.tar.gz"), archive);
      run("tar", ["-xzf", "release.tar.gz"], { cwd: folder });
      return proven(join(folder, name, "nats-server"));
    },
  };
}

/**
 * @param {typeof fetch} [get] a `fetch` that knows the user's proxy
 * @returns {Promise<string>} ERRAND_NATS_SERVER, else the one on PATH, else a fetched one
 */
export async function findNatsServer(get) {
  const chosen = process.env.ERRAND_NATS_SERVER;
  if (chosen && !existsSync(chosen)) {
    throw new SetupError(`ERRAND_NATS_SERVER names ${chosen}, which does not exist. Correct it, or unset it.`);
  }
  if (chosen) return resolve(chosen);
  const sources = [...(which("apt-get") ? [debian] : []), makersRelease(RELEASES, get)];
  const fix =
    "Install 2.9 or later from https://nats.io/download and put it on PATH, or name it in ERRAND_NATS_SERVER.";
  return which("nats-server") ?? fetchOnce("nats-server", sources, fix);
}
