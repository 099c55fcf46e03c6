import { existsSync } from "node:fs";
import { unescape as percentDecode } from "node:querystring";
import { networkOf, proxySecrets } from "@errand/network";
import { parseExactly } from "@errand/protocol";
import type { ToolConfig } from "./source.ts";

const SECRET_LENGTH_MIN = 8;
const SECRET_NAME =
  /key(?!board|map)|token|secret|passw|passphrase|credential|(^|[_-])(pass|pwd|pat|auth|authorization|cookie|dsn)([_-]|$)/i;
const REFERENCE = /\$\{([A-Za-z_]\w*)\}/g;
const URL_PASSWORD = /:\/\/[^\s/:]*:([^\s/]+)@|[?&;]password=([^\s&;]+)/gi;

type Secret = [name: string, value: string];

export const variablesIn = (text: string): string[] => Array.from(text.matchAll(REFERENCE), ([, name = ""]) => name);

export const expand = (text: string, env: NodeJS.ProcessEnv): string =>
  text.replace(REFERENCE, (_, name: string) => env[name] ?? "");

/** The user and password in an address, as HTTP sends them. */
export function basicCredentials({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  return Buffer.from(percentDecode(`${username}:${password}`)).toString("base64");
}

/** The secrets of every source in a config. They are hidden together, since one tool can come by another tool's secret. */
export class Secrets {
  readonly #names = new Map<string, string>();
  readonly #pattern: RegExp;
  readonly #longest: number;

  constructor(config: ToolConfig) {
    for (const [name, value] of secretsOf(config)) {
      for (const form of formsOf(value)) if (!this.#names.has(form)) this.#names.set(form, name);
    }
    const forms = [...this.#names.keys()].sort((a, b) => b.length - a.length);
    this.#longest = forms[0]?.length ?? 0;
    this.#pattern = new RegExp(
      forms.map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|") || "(?!)",
      "g",
    );
  }

  areIn(text: string): boolean {
    return text.search(this.#pattern) >= 0;
  }

  hide(text: string): string {
    return text.replace(this.#pattern, (form) => `[${this.#names.get(form)}]`).toWellFormed();
  }

  /** Like `hide`, for a text that was cut, perhaps in the middle of a secret. */
  hideInStart(text: string): string {
    const hidden = this.hide(text);
    return hidden.slice(0, Math.max(0, hidden.length - this.#longest)).toWellFormed();
  }

  /** Like `hide`, for every string in a JSON value. */
  hideWithin<Value>(value: Value): Value {
    return parseExactly(
      JSON.stringify(value, (_, item) => (typeof item === "string" ? this.hide(item) : item)),
    ) as Value;
  }
}

/**
 * Only the secrets whose names mark them as secret. A server's `env` also holds ordinary words, which any text may
 * have.
 */
export const namedSecrets = (config: ToolConfig): Secret[] =>
  [...secretsOf(config)].filter(([name]) => SECRET_NAME.test(name));

function* secretsOf({ sources, env }: ToolConfig): Generator<Secret> {
  for (const [name, value = ""] of Object.entries(env)) {
    if (SECRET_NAME.test(name)) yield* setting(name, value);
    yield* passwords(name, value);
  }
  for (const secret of proxySecrets(networkOf(env))) yield ["proxy password", secret];
  for (const source of Object.values(sources)) {
    const settings = "command" in source ? source.env : "url" in source ? source.headers : {};
    for (const [name, written] of Object.entries(settings ?? {})) {
      for (const variable of variablesIn(written)) yield* setting(variable, env[variable] ?? "");
      yield* setting(name, expand(written, env));
    }
    if ("command" in source) for (const arg of source.args ?? []) yield* passwords("password", arg);
    if ("url" in source) yield* addressSecrets(new URL(source.url));
  }
}

function* setting(name: string, value: string): Generator<Secret> {
  // A key in base64 can start with a slash too.
  const isPath = /^\/[\p{L}\p{N}_./:@ -]*$/u.test(value) && (!SECRET_NAME.test(name) || existsSync(value));
  if (isPath) return;
  yield [name, value.trim().replace(/^(bearer|basic|token) +/i, "")];
  yield* passwords(name, value);
  // Logs take a private key one line at a time.
  for (const line of value.match(/^[\w+/=]{40,}$/gm) ?? []) yield [name, line];
}

function* passwords(name: string, text: string): Generator<Secret> {
  for (const [, inUser, inQuery = ""] of text.matchAll(URL_PASSWORD)) yield* encoded(name, inUser ?? inQuery);
}

function* addressSecrets(url: URL): Generator<Secret> {
  yield* encoded("username", url.username);
  yield* encoded("password", url.password);
  yield ["credentials", basicCredentials(url) ?? ""];
  yield* url.searchParams;
  for (const [, name = "", value = ""] of url.search.matchAll(/[?&]([^=&]*)=([^&]*)/g)) yield [name, value];
}

const encoded = (name: string, value: string): Secret[] => [
  [name, value],
  [name, percentDecode(value)],
];

/**
 * The forms in which a secret may be quoted: plain, in a URL, and in JSON as various languages write it, even inside
 * other JSON.
 */
function formsOf(value: string): string[] {
  if (value.length < SECRET_LENGTH_MIN) return [];
  const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
  const unicode = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const json = escaped(value);
  const dialects = [
    json,
    json.replace(/[^ -~]/g, unicode),
    json.replace(/[<>&]/g, unicode),
    json.replaceAll("/", "\\/"),
  ];
  return [value, encodeURIComponent(value.toWellFormed()), ...dialects, ...dialects.map(escaped)];
}
