import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { makersRelease } from "./nats-server.js";
import { fetchOnce } from "./programs.js";

/** A stand-in for the makers' downloads, and an empty cache. */
async function releases({ tampered }) {
  const folder = mkdtempSync(join(tmpdir(), "errand-release-"));
  vi.stubEnv("ERRAND_CACHE", join(folder, "cache"));
  const name = `nats-server-v2.15.1-${process.platform}-${process.arch.replace("x64", "amd64")}`;
  mkdirSync(join(folder, name));
  writeFileSync(join(folder, name, "nats-server"), "#!/bin/sh\necho stand-in", { mode: 0o755 });
  const archive = execFileSync("tar", ["-czf", "-", name], { cwd: folder });
  const sum = createHash("sha256")
    .update(tampered ? "other" : archive)
    .digest("hex");
  const files = { [`${name}.tar.gz`]: archive, SHA256SUMS: `${sum}  ${name}.tar.gz\n` };

  const asked = [];
  const server = createServer(({ url }, response) => asked.push(url) && response.end(files[basename(url)]));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  return { source: makersRelease(`http://127.0.0.1:${server.address().port}`), asked, cache: join(folder, "cache") };
}

test("a release is fetched once, after a source that fails", async () => {
  const { source, asked } = await releases({ tampered: false });
  const broken = { name: "nowhere", fetch: () => Promise.reject(new Error("no")) };
  const path = await fetchOnce("nats-server", [broken, source], "");
  expect(`${execFileSync(path)}`).toBe("stand-in\n");
  expect(await fetchOnce("nats-server", [source], "")).toBe(path);
  expect(asked).toHaveLength(2);
});

test("a release that does not match its checksum is refused, with the fix, and nothing is kept", async () => {
  const { source, cache } = await releases({ tampered: true });
  await expect(fetchOnce("nats-server", [source], "Install it.")).rejects.toThrow(/Install it.*SHA256SUMS/s);
  expect(readdirSync(cache)).toEqual([]);
});
