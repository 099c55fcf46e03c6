import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { builtFile } from "@errand/protocol";
import { type Command, findBubblewrap, ISOLATION, readOnly, SYSTEM } from "../command.ts";
import { SCRATCH_MB, WRITTEN_BYTES_MAX } from "../limits.ts";
import { type Listing, RUN_PROGRAM, SUPPORT, TEXTS, WORKSPACE } from "../messages.ts";
import { callFilter } from "./filter.ts";
import type { Python } from "./pythons.ts";

const NOBODY = 65_534;
const PAGE_BYTES = 4096;
const SMALL_DISK_BYTES = 32 * 2 ** 20;
const ENVIRONMENT = {
  HOME: "/tmp",
  LANG: "C.UTF-8",
  TZ: "UTC",
  NO_COLOR: "1",
  PYTHONUNBUFFERED: "1",
  PYTHONDONTWRITEBYTECODE: "1",
  // The order of a set is then the same when a run is repeated.
  PYTHONHASHSEED: "0",
};

/** The only places that a program can write to. Each is a tmpfs with its own size. */
export const DISKS = [WORKSPACE, "/tmp", "/dev/shm", SUPPORT, TEXTS];

/** A folder on the host, and its path in the workspace. */
export interface Bind {
  source: string;
  path: string;
}

/**
 * The command that starts a child for one Python or bash job. Throws if bubblewrap is missing.
 * @param pythons the Pythons that the job can see. The first becomes `python3`.
 * @param laterBytes room for the files that a session is given after its start
 */
export function bubblewrapCommand(files: Listing, binds: Bind[], pythons: Python[], laterBytes = 0): Command {
  const bwrap = findBubblewrap();
  const [node, host] = [realpathSync(process.execPath), builtFile("sandbox-host.mjs")];
  const [prefix, python] = [resolve(node, "../.."), pythons[0]?.program];
  const npm = join(prefix, "lib/node_modules/npm");
  // conda-forge's Node is linked against its environment's libraries.
  const libraries = existsSync(join(prefix, "conda-meta")) ? [join(prefix, "lib")] : [];
  const needs = [...SYSTEM, "/bin", "/etc/alternatives", node, npm, ...libraries, host];
  needs.push(...pythons.flatMap((each) => each.needs));

  const bytesOf = (listed: Listing): number => listed.reduce((sum, [, size]) => sum + size + PAGE_BYTES, 0);
  const { own = [], texts = [] } = Object.groupBy(files, ([, , traits]) => (traits?.readOnly ? "texts" : "own"));
  const sizes: Record<string, number> = {
    [WORKSPACE]: bytesOf(own) + WRITTEN_BYTES_MAX + laterBytes,
    [TEXTS]: bytesOf(texts) + PAGE_BYTES + laterBytes,
    "/tmp": SCRATCH_MB * 2 ** 20,
  };
  const links = {
    "/etc/hosts": `${SUPPORT}/hosts`,
    "/etc/passwd": `${SUPPORT}/passwd`,
    [`${SUPPORT}/node/node`]: node,
    ...(existsSync(npm) && {
      [`${SUPPORT}/node/npm`]: join(npm, "bin/npm-cli.js"),
      [`${SUPPORT}/node/npx`]: join(npm, "bin/npx-cli.js"),
    }),
    ...(python && { [`${SUPPORT}/python/python`]: python }),
  };
  const path = [`${SUPPORT}/node`, python && dirname(python), `${SUPPORT}/python`, "/usr/local/bin:/usr/bin:/bin"];
  const environment = { ...ENVIRONMENT, PATH: path.filter(Boolean).join(":") };
  const args = [
    ...`${ISOLATION} --hostname sandbox --info-fd 3 --seccomp 4 --proc /proc --dev /dev`.split(" "),
    ...DISKS.flatMap((disk) => ["--size", `${sizes[disk] ?? SMALL_DISK_BYTES}`, "--tmpfs", disk]),
    ...readOnly([...new Set(needs)]),
    ...binds.flatMap(({ source, path }) => ["--ro-bind", source, join(WORKSPACE, path)]),
    ...Object.entries(links).flatMap(([link, target]) => ["--symlink", target, link]),
    ...Object.entries(environment).flatMap((variable) => ["--setenv", ...variable]),
    ...["--remount-ro", "/dev", "--remount-ro", "/", node, host, RUN_PROGRAM],
  ];
  const command = {
    program: bwrap,
    args,
    needs: [...needs, ...binds.map(({ source }) => source)],
    filter: callFilter(),
  };
  return process.getuid?.() === 0 ? asNobody(command) : command;
}

/**
 * The kernel does not limit root's processes, even in a user namespace, so root first becomes the user `nobody`. That
 * user may be unable to read files where they are, as under /root, so an outer bubblewrap mounts what the inner
 * bubblewrap needs.
 */
function asNobody(command: Command): Command {
  const { program, args, needs } = command;
  const paths = [...new Set([...needs, program])];
  const outer = [
    ..."--die-with-parent --bind /proc /proc --dev /dev --dir /tmp".split(" "),
    // The folders that a mount makes for itself are open only to root.
    ...paths.flatMap((path) => ["--dir", dirname(path)]),
    ...readOnly(paths),
    // `timeout` is a parent that only waits. Bubblewrap gives up the right to signal another user, so its death would
    // not reach the job otherwise.
    ..."/usr/bin/timeout --foreground 0".split(" "),
    ...`/usr/bin/setpriv --reuid=${NOBODY} --regid=${NOBODY} --clear-groups`.split(" "),
  ];
  return { ...command, args: [...outer, program, ...args] };
}
