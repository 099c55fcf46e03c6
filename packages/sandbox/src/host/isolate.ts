import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import type IsolatedVm from "isolated-vm";
import { OUT_OF_MEMORY, type SandboxJob } from "../messages.ts";
import { die } from "./channel.ts";
import { services } from "./services.ts";

const TAKE_GUEST = "{ const { guest } = globalThis; delete globalThis.guest; guest }";

const SAMPLE_PAGE = `<!doctype html><html lang=en><head><meta charset="utf-8"><title>a &ndash; b</title><style>a{}</style>
  <script>a<b</script></head><body><!-- a --><h1>a</h1><p>a<br><b>b</b></p><table><tr><th>a<tr><td>b</td></tr></table>
  <div><ul id="a"><li class='b c'><a href="c?d&amp;e">d &#233; e</a><li><img src="a"/><span>b</span></ul></div></body></html>`;

/** Exercises the parts of the guest's code that a typical extraction or check uses. */
const WARM_UP = `
  import * as cheerio from "cheerio";
  const { writeFileSync, readFileSync } = require("fs");
  export default function tidy({ text }, links = new Map([])) {
    for (const [at, link] of links) if (!link || at + 1 > 0) return \`\${link}\`;
    return text ? text.replace(/\\s+/g, " ").trim() : null;
  }
  writeFileSync("page.html", ${JSON.stringify(SAMPLE_PAGE)});
  const $ = cheerio.load(readFileSync("page.html", "utf8"));
  const links = $("#a .b").toArray().map((item) => ({ url: $(item).find("li > a[href]").first().attr("href") }));
  $("td").each((_, cell) => links.push($(cell).text()));
  console.log(JSON.stringify(links), tidy({ text: $("ul a").text() }));`;

/** Takes one job to its end, and disposes of the isolate. */
type Prepared = (job: string, beforeDisposal: () => void) => Promise<void>;

/** Makes isolates that hold the guest's code and have run nothing else. */
export class Isolates {
  readonly #ivm: typeof IsolatedVm;
  readonly #guest: string;
  readonly #memoryMb: number;
  #compiled: IsolatedVm.ExternalCopy<ArrayBuffer> | undefined;

  constructor(addonPath: string, guestPath: string, memoryMb: number) {
    this.#ivm = createRequire(import.meta.url)(addonPath).ivm;
    this.#guest = readFileSync(guestPath, "utf8");
    this.#memoryMb = memoryMb;
  }

  prepare(): Prepared {
    const isolate = new this.#ivm.Isolate({
      memoryLimit: this.#memoryMb,
      onCatastrophicError: () => die(OUT_OF_MEMORY),
    });
    const context = isolate.createContextSync();
    const ending = new AbortController();
    // A Callback arrives as a plain function. A Reference would lead the code back to this process's objects.
    const ask = new this.#ivm.Callback((name: string, ...args: unknown[]): unknown => {
      if (ending.signal.aborted || !Object.hasOwn(services, name)) return undefined;
      const result = Reflect.apply(Reflect.get(services, name), undefined, args);
      if (name === "finish") ending.abort();
      return result;
    });
    context.global.setSync("ask", ask);
    this.#compile(isolate).runSync(context);
    const guest = context.evalSync(TAKE_GUEST, { reference: true });
    // `apply` runs on another thread, which leaves this thread free to watch the memory and the owner.
    const tell: Tell = (...args) => guest.apply(undefined, args);
    return async (job, beforeDisposal) => {
      const driving = drive(tell, job, ending.signal).catch((error) => {
        if (!ending.signal.aborted) die(isolate.isDisposed ? OUT_OF_MEMORY : String(error));
      });
      await once(ending.signal, "abort");
      beforeDisposal();
      if (isolate.isDisposed) die(OUT_OF_MEMORY);
      isolate.dispose();
      await driving;
    };
  }

  /**
   * Runs a sample job and caches the compiled code. V8 compiles a function on its first call, so later isolates are
   * spared that work.
   */
  warmUp(): void {
    const isolate = new this.#ivm.Isolate();
    const context = isolate.createContextSync();
    const ask = (name: string, path: string): unknown => (name === "workspacePath" ? services[name](path) : undefined);
    context.global.setSync("ask", new this.#ivm.Callback(ask));
    this.#compile(isolate).runSync(context);
    const job: SandboxJob = { kind: "run", code: WARM_UP, path: undefined, files: [] };
    context.evalClosureSync('guest("start", $0)', [JSON.stringify(job)]);
    context.evalSync('guest("turn")');
    this.#compiled = undefined;
    this.#compile(isolate);
    isolate.dispose();
  }

  #compile(isolate: IsolatedVm.Isolate): IsolatedVm.Script {
    const cache = this.#compiled ? { cachedData: this.#compiled } : { produceCachedData: true };
    const script = isolate.compileScriptSync(this.#guest, { filename: "sandbox", ...cache });
    this.#compiled ??= (script as IsolatedVm.CachedDataResult).cachedData;
    return script;
  }
}

type Tell = (command: "start" | "turn" | "fail", ...args: (string | undefined)[]) => Promise<unknown>;

/** The isolate's event loop. Each turn answers with the time until the next, and its microtasks run as it returns. */
async function drive(tell: Tell, job: string, ended: AbortSignal): Promise<void> {
  for (let command: Parameters<Tell> = ["start", job]; !ended.aborted; command = ["turn"]) {
    try {
      const waitMs = Number(await tell(...command));
      if (waitMs > 0) await sleep(waitMs, undefined, { signal: ended });
    } catch (error) {
      // isolated-vm reports a rejection that nobody handled by throwing it here. Only a session goes on after that.
      const waitMs = await tell("fail", String(error), error instanceof Error ? error.stack : undefined);
      if (!ended.aborted && waitMs === undefined) throw error;
    }
  }
}
