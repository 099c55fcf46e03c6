import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as cheerio from "cheerio";
import { afterAll, describe, expect, test } from "vitest";
import { publicData } from "../../../test/support/data.ts";
import { workspace } from "../test/support.ts";
import { Sandbox } from "./index.ts";

const sandbox = new Sandbox({ timeMs: 100_000 });
afterAll(() => sandbox.close());

const FILES = {
  "page.html": "<table><tr><td>Caf&eacute;</td></tr></table>",
  "data/a.json": '{"n": 1}',
  "lib/esm.js":
    "export const one = 1, { two } = { two: 2 };\nexport default function () { return 3 }\nexport * from './slow.js'",
  "lib/slow.js": "export const late = await new Promise((done) => setTimeout(done, 1, 4));",
  "lib/cjs.js": "module.exports = { n: require('../data/a.json').n, main: require.main === module };",
  "lib/ping.js": "import { pong } from './pong.js'; export function ping(n) { return n ? pong(n - 1) : 'ping' }",
  "lib/pong.js": "import { ping } from './ping.js'; export function pong(n) { return n ? ping(n - 1) : 'pong' }",
  "lib/bad.js": "\nexports.go = () => null.x;",
  "lib/broken.js": "\n\nlet let = ;",
};
const run = (code, path?) => sandbox.run({ code, path, files: workspace(FILES) });

describe("what a model would write", () => {
  test.each([
    [
      "import fs, { existsSync as has } from 'node:fs'; const p = require('path'); console.log(has(p.join('data', 'a.json')), fs.existsSync('x'))",
      "true false",
    ],
    [
      "import * as cheerio from 'cheerio'; import c from 'cheerio'; import { load } from 'cheerio'; c.load === load && cheerio.load === load",
      "true",
    ],
    ["cheerio.load(fs.readFileSync('page.html'))('table > tbody td').text()", "Café"],
    [
      "const $ = cheerio.load('<p>a</p><p>b</p>'); console.log($('p'), $('p').map((i, p) => i ? [$(p).text(), 0] : null).get())",
      "[ <p>a</p>, <p>b</p> ] [ 'b', 0 ]",
    ],
    [
      "const { readFile } = await import('fs/promises'); console.log(await readFile('/data/a.json', 'utf-8'))",
      '{"n": 1}',
    ],
    ["console.log(three(), one, two, late); import three, {\n one, two, late } from './lib/esm.js'", "3 1 2 4"],
    [
      "import lib from './lib/cjs'; import a from './data/a.json' with { type: 'json' }; console.log(lib, a, require.main === module)",
      "{ n: 1, main: false } { n: 1 } true",
    ],
    ["import { ping } from './lib/ping.js'; ping(3)", "pong"],
    ["#!/usr/bin/env node\ntotal = 010; with (Math) console.log(max(total, 1)); return; console.log('no')", "8"],
    ["'use strict'; try { leak = 1 } catch (e) { console.log(e.name) }", "ReferenceError"],
    [
      "async function main() { await new Promise((r) => setTimeout(r, 5)); console.log('end') }\nmain()\nconsole.log('start')",
      "start\nend",
    ],
    [
      "import { fileURLToPath } from 'url'; const __dirname = path.dirname(fileURLToPath(import.meta.url)); console.log(__dirname, import.meta.url === 'file://' + process.argv[1])",
      "/ true",
    ],
    [
      "import { createRequire } from 'module'; const require = createRequire(import.meta.url); require('./data/a.json').n",
      "1",
    ],
    [
      "const u = new URL('../b?q=é 1', 'https://a.example/x/y/'); console.log(u.href, new URLSearchParams(u.search).get('q'))",
      "https://a.example/x/b?q=%C3%A9%201 é 1",
    ],
    [
      "console.log(Buffer.from('é').toString('base64'), Buffer.from('é?>').toString('base64url'), Buffer.byteLength('aé€😀'), atob(btoa('x')))",
      "w6k= w6k_Pg 10 x",
    ],
    [
      "new TextDecoder().decode(new TextEncoder().encode('😀')) + new TextDecoder('windows-1252').decode(Uint8Array.of(0x80))",
      "😀€",
    ],
    [
      "structuredClone(new Map([[1, { a: { b: { c: { d: [new Date(0)] } } } }]])).get(1).a.b",
      "{ c: { d: [ 1970-01-01T00:00:00.000Z ] } }",
    ],
    [
      "let n = 0; const t = setInterval(() => { console.log(++n); if (n > 1) clearInterval(t) }, 2); setImmediate(console.log, 'i'); process.nextTick(console.log, 't'); setTimeout(console.log, 1e6).unref()",
      "t\ni\n1\n2",
    ],
    [
      "console.group('%s:%d', 'a', 1); console.error(new Set([1n])); console.groupEnd(); console.table([{ a: 1 }, { b: 'x' }]); process.stdout.write('z\\n')",
      "a:1\n  Set(1) { 1n }\n(index) | a | b\n0 | 1 | \n1 |  | 'x'\nz",
    ],
    [
      "const util = require('util'), assert = require('node:assert/strict'); assert.deepEqual([1], [1]); await util.promisify(setTimeout)(1); util.inspect(await util.promisify(fs.readdir)('data'))",
      "[ 'a.json' ]",
    ],
    ["new URL('https://a.example/?a=1').searchParams", "URLSearchParams { 'a' => '1' }"],
    ["fs.readFile('nope', (error) => console.log(error.code))", "ENOENT"],
    ["try { console.log('a'); process.exit(0) } catch { console.log('caught') } finally { console.log('b') }", "a"],
    ["console.log(process.env, process.cwd(), new Date(2020, 0, 1).toISOString())", "{} / 2020-01-01T00:00:00.000Z"],
    ["const o = { import: () => 'import(\"x\")' }; o.import() // import x from 'y'", 'import("x")'],
    ["export default (1, 2)\nexport class A {}\nconst b = 1; export { b as c }; b", "1"],
    [
      "console.log('a\\0' + '😀'[0]); for (const half of '😀\\n'.split('')) process.stdout.write(half)",
      "a\0\ufffd\n😀",
    ],
  ])("%s", async (code, output) => {
    expect(await run(code)).toEqual({ output: `${output}\n`, changes: new Map() });
  });

  test("a script that is a file imports from its own folder", async () => {
    const { output } = await run(
      "import { one } from './esm.js'; console.log(one, __dirname, import.meta.dirname)",
      "lib/m.js",
    );
    expect(output).toBe("1 /lib /lib\n");
  });
});

describe("an error", () => {
  test("that is caught and printed shows its hint and only the code's own frames", async () => {
    const { output } = await run("\nfs.promises.readFile('pag.html').catch(console.error)");
    expect(output).toMatch(/^Error: ENOENT.*nearest path is 'page.html'.\n {4}at .*_inline.js:2:\d+\)? {/);
  });

  test.each([
    ["import {\n load } from 'cheerio';\nconst a = {};\n  a.b.c;", /^TypeError: .*'c'\)\n {4}at line 4: a\.b\.c;$/],
    ["let a;\nlet b = (;", /^SyntaxError: Unexpected token\n {4}at line 2: let b = \(;$/],
    [
      "\nimport { JSDOM } from 'jsdom'",
      /Cannot find module 'jsdom'.*Available: fs, .*cheerio.*\n {4}at line 2: import/,
    ],
    ["require('node:child_process')", /Cannot find module 'node:child_process'/],
    ["import './lib/esn.js'", /nearest path is 'lib\/esm.js'/],
    [
      "import fs from 'fs'\nimport { watch } from 'fs'",
      /'fs' has no export 'watch'. It has: readFileSync.*\n {4}at line 2/,
    ],
    ["fs.createReadStream('page.html')", /is not a function. fs has .*readFile/],
    ["await fetch('https://a.example')", /fetch is not defined.*no network.*cheerio/],
    ["fs.readFileSync('/workspace/page.html')", /ENOENT.*nearest path is 'page.html'.*\n {4}at line 1: fs/],
    [
      "async function main() {\n await 0; fs.readFileSync('pag.html') }\nmain(); let x",
      /ENOENT.*'page.html'.*\n {4}at line 2/,
    ],
    [
      "async function main() { throw new Error('lost') }\nmain(); let x; for (let i = 0; i < 300; i++) x = Array(2e5).fill(i)",
      /lost/,
    ],
    ["setTimeout(() => {\n throw new RangeError('late') })", /^RangeError: late\n {4}at line 2/],
    ["require('./lib/bad').go()", /at line 2 of lib\/bad.js: exports.go.*\n {4}at line 1: require/],
    ["require('./lib/broken')", /^SyntaxError.*\n {4}at line 3 of lib\/broken.js/],
    ["\ncheerio.load('')('a:nope(')", /at line 2: cheerio/],
    ["\nrequire('assert').equal(1, 2)", /^AssertionError: 1 == 2\n {4}at line 2/],
    ["throw { why: 1 }", /^Uncaught { why: 1 }$/],
    ["throw new Error('x'.repeat(1e7))", /^Error: x{2000,2500}…\n {4}at line 1/],
    ["throw Object.assign(new Error(), { name: Symbol() })", /cannot be shown/],
    ["function f() { f() } f()", /^RangeError: Maximum call stack.*\n {4}at line 1/],
    ["process.exitCode = 3", /exited with code 3/],
  ])("in %s", async (code, error) => {
    expect((await run(code)).error).toMatch(error);
  });

  test.each(["throw new Error('x')", "process.exit(1)", "Promise.reject(1)"])(
    "keeps what came before %s",
    async (end) => {
      const result = await run(`console.log('a'); fs.writeFileSync('b', 'c'); ${end}; let x`);
      expect(result).toEqual({ output: "a\n", changes: new Map([["b", "c"]]), error: expect.any(String) });
    },
  );
});

describe("files", () => {
  test("come back as changes", async () => {
    const { changes, output } = await run(`
      fs.writeFileSync('./out/../out/a.txt', Buffer.from('é')); fs.appendFileSync('/out/a.txt', '!');
      fs.writeFileSync('gone', ''); fs.unlinkSync('gone'); fs.writeFileSync('__proto__', '\\ufeff');
      await fs.promises.rename('data', 'out/data'); fs.rmSync('page.html');
      console.log(fs.readdirSync('out', { recursive: true }), fs.statSync('out/a.txt').size);
      console.log(fs.readdirSync('out', { withFileTypes: true }).map((e) => e.name + e.isDirectory()));`);
    expect(output).toBe("[ 'a.txt', 'data', 'data/a.json' ] 3\n[ 'a.txtfalse', 'datatrue' ]\n");
    expect([...changes].sort()).toEqual([
      ["__proto__", "\ufeff"],
      ["data/a.json", null],
      ["out/a.txt", "é!"],
      ["out/data/a.json", '{"n": 1}'],
      ["page.html", null],
    ]);
  });

  test.each([
    ["readFileSync('data')", "EISDIR"],
    ["writeFileSync('.', '')", "EISDIR"],
    ["writeFileSync('page.html/a', '')", "ENOTDIR"],
    ["writeFileSync('../a', '')", "EACCES"],
    ["writeFileSync('a\\n', '')", "EACCES"],
    ["writeFileSync('page.html', '', { flag: 'wx' })", "EEXIST"],
    ["readlinkSync('page.html')", "EINVAL"],
    ["writeFileSync('a', {})", "ERR_INVALID_ARG_TYPE"],
    ["mkdirSync('data')", "EEXIST"],
    ["rmdirSync('data')", "ENOTEMPTY"],
    ["renameSync('data', 'data/in')", "EINVAL"],
    ["readFileSync('/etc/hostname')", "ENOENT"],
  ])("%s gives %s", async (call, code) => {
    expect(await run(`try { fs.${call} } catch (e) { console.log(e.code) }`)).toEqual({
      output: `${code}\n`,
      changes: new Map(),
    });
  });

  test("are fetched only when read, and once", async () => {
    const files = workspace(Object.fromEntries(Array.from({ length: 10_000 }, (_, n) => [`d/${n}`, `${n}`])));
    const code =
      "const all = fs.readdirSync('d').map((n) => fs.statSync('d/' + n)); [all.length, fs.readFileSync('d/7') + fs.readFileSync('d/7')]";
    expect((await sandbox.run({ code, files })).output).toBe("[ 10000, '77' ]\n");
    expect(files.fetched).toEqual(["d/7"]);
  });
});

describe("honest work fits", () => {
  test("cheerio on 5 MB", async () => {
    const files = workspace({ "p.html": `<li class="job"><a href="/j">${"word ".repeat(12)}</a></li>`.repeat(51_000) });
    const code =
      "const $ = cheerio.load(fs.readFileSync('p.html', 'utf8')); $('.job').map((i, e) => $(e).text()).get().length";
    expect(await sandbox.run({ code, files })).toMatchObject({ output: "51000\n" });
  });

  test("string work on 50 MB", async () => {
    const files = workspace({ log: `${"x".repeat(46)}€\n`.repeat(1_000_000) });
    const code =
      "fs.writeFileSync('out', fs.readFileSync('log').toString().split('\\n').map((l) => l.toUpperCase()).join('\\n'))";
    const { changes, error } = await sandbox.run({ code, files });
    expect(error).toBeUndefined();
    expect(changes.get("out") === `${"X".repeat(46)}€\n`.repeat(1_000_000)).toBe(true);
  });

  const pages = publicData("pages");
  test.skipIf(!pages)("a real page reads as it does in Node", async () => {
    const html = readFileSync(join(pages, "products-bijenkorf.html"), "utf8");
    const code = "process.stdout.write(cheerio.load(fs.readFileSync('p', 'utf8')).html())";
    expect((await sandbox.run({ code, files: workspace({ p: html }) })).output).toBe(cheerio.load(html).html());
  });
});

describe("call", () => {
  const call = (code) => sandbox.call({ code, path: "check.js", argument: { n: 1 } });

  test.each([
    "export default ({ n }) => [n]",
    "export default async function check({ n }) { await new Promise((r) => setTimeout(r, 1)); return [n] }",
    "module.exports = ({ n }) => [n]; if (require.main === module) process.exit(1)",
    "exports.default = ({ n }) => [n, ...fs.readdirSync('/')]",
    "const check = ({ n }) => [n]; export { check as default }",
  ])("%s", async (code) => {
    expect(await call(code)).toEqual({ value: [1] });
  });

  test.each([
    ["export const check = () => []", /must export a function/],
    ["export default () => {\n throw new Error('no') }", /no\n {4}at line 2 of check.js/],
    ["export default () => new Promise(() => {})", /never settle/],
    ["export default () => 1n", /BigInt/],
    ["export default () => process.exit(0)", /process.exit/],
  ])("fails for %s", async (code, error) => {
    expect(await call(code)).toEqual({ error: expect.stringMatching(error) });
  });
});

describe("search", () => {
  const files = workspace({ a: "😀 Job one\njob f(x", b: "job ".repeat(1000), c: "job" });
  const search = (pattern, paths = ["a", "b"]) => sandbox.search({ pattern, files, paths, most: 2, around: 2 });

  test("counts every match and gives the first", async () => {
    const matches = [
      { path: "a", offset: 3, text: " Job o" },
      { path: "a", offset: 11, text: "e\njob f" },
    ];
    expect(await search("(?i)JOB")).toEqual({ total: 1002, literal: false, matches });
    expect(files.fetched).not.toContain("c");
  });

  test.each([
    ["f(x", 1, true],
    ["(?i)F(X", 1, true],
    ["^job", 2, false],
    ["\\p{Lu}", 1, false],
    ["one\\-?", 1, false],
    ["^", 3, false],
  ])("%s", async (pattern, total, literal) => {
    expect(await search(pattern)).toMatchObject({ total, literal });
  });

  test("clips a long match", async () => {
    expect((await search(".+", ["b"])).matches[0].text).toMatch(/^.{499}…$/);
  });

  test("covers 10,000 files", async () => {
    const many = workspace(Object.fromEntries(Array.from({ length: 10_000 }, (_, n) => [`f${n}`, `<${n}>`])));
    const found = await sandbox.search({
      pattern: "999>",
      files: many,
      paths: [...many.sizes.keys()],
      most: 99,
      around: 0,
    });
    expect(found.matches.map(({ path }) => path).slice(-2)).toEqual(["f8999", "f9999"]);
  });
});
