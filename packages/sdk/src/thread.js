// The library's thread starts here. It does the set-up that bin/errand.js does for the command, and then loads the host.
import { enableCompileCache } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { format } from "node:util";
import { parentPort } from "node:worker_threads";
import { prepare } from "../../launcher/src/launch.js";

// A warning takes the same way as the replies, so that it is printed before the call that caused it returns.
console.error = (...parts) => parentPort?.postMessage({ stderr: `${format(...parts)}\n` });

const { built, env } = await prepare();
// This thread has its own copy of the environment.
Object.assign(process.env, env);
enableCompileCache(env.NODE_COMPILE_CACHE);
await import(pathToFileURL(join(built, "library.mjs")).href);
