import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { patchOf } from "../packages/agent/src/changes/patch.ts";
import { applyChanges, withChanges } from "../packages/checks/src/changes.ts";
import { dataOf, filesOf, LocalBlobs, linkTo, refOf } from "../packages/protocol/src/index.ts";

const noise = (seed, length) => createHash("shake256", { outputLength: length }).update(seed).digest();
const executable = (content) => ({ content, executable: true });
const latin = (text) => Buffer.from(text, "latin1");

/** Each file before and after. */
const PAIRS = {
  "edited.png": [noise("a", 200_000), Buffer.concat([noise("a", 150_000), noise("b", 53), noise("a", 9)])],
  "new é.bin": [undefined, noise("c", 1)],
  "new too.bin": [undefined, noise("d", 5000)],
  "gone.bin": [noise("e", 300), undefined],
  "emptied.bin": [noise("f", 300), ""],
  "was text": ["a\n", noise("g", 300)],
  "latin.txt": [latin("caf\xe9\na\n"), latin("caf\xe9\nb\n")],
  "gains bit": ["a\n", executable("a\n")],
  "loses bit.bin": [executable(noise("h", 300)), noise("i", 300)],
  "keeps bit": [executable("a\n"), executable("b\n")],
  "new tool": [undefined, executable("#!/bin/sh\n")],
  "old name": ["moved\n", undefined],
  "lib/new näme": [undefined, executable("moved\n")],
  "old.bin": [noise("j", 300), undefined],
  "lib/moved.bin": [undefined, noise("j", 300)],
  "lib/new link": [undefined, linkTo("../keeps bit")],
  "turned link": [linkTo("gains bit"), linkTo("lib")],
  "gone link": [linkTo("gains bit"), undefined],
  "was link": [linkTo("gains bit"), "text\n"],
  "was file": ["text\n", linkTo("gains bit")],
  "was folder/a": ["inner\n", undefined],
  "was folder": [undefined, "outer\n"],
  "new empty": [undefined, ""],
  "gone empty": ["", undefined],
  "crlf.txt": ["a\r\nb", "a\r\nc"],
};
const side = (index) =>
  Object.entries(PAIRS).flatMap(([path, pair]) => (pair[index] === undefined ? [] : [[path, pair[index]]]));
const blobs = new LocalBlobs();
const [before, after] = [0, 1].map((index) => new Map(side(index).map(([path, file]) => [path, blobs.put(file)])));
const git = (cwd, input, ...args) => execFileSync("git", args, { cwd, input, stdio: "pipe" });

function lay(folder, files) {
  for (const [path, file] of files) {
    const { content, executable, link } = dataOf(file);
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    if (link) symlinkSync(link, join(folder, path));
    else writeFileSync(join(folder, path), content, { mode: executable ? 0o755 : 0o644 });
  }
}

function refsIn(folder, inner = "") {
  return readdirSync(join(folder, inner)).flatMap((name) => {
    const [path, file] = [join(inner, name), join(folder, inner, name)];
    const entry = lstatSync(file);
    if (entry.isDirectory()) return refsIn(folder, path);
    return [
      [
        path,
        refOf(
          entry.isFile()
            ? { content: readFileSync(file), executable: !!(entry.mode & 0o100) }
            : linkTo(readlinkSync(file)),
        ),
      ],
    ];
  });
}

function scratch() {
  const top = mkdtempSync(join(tmpdir(), "errand-patch-"));
  onTestFinished(() => rmSync(top, { recursive: true }));
  lay(join(top, "sub"), side(0));
  return { top, folder: join(top, "sub") };
}

async function validated(patch, output) {
  const inputs = filesOf(before, blobs);
  const { changed, problems } = await applyChanges({ changes: ["**"], ...output }, patch, inputs);
  return problems ?? withChanges(inputs, changed).refs;
}

test.each([undefined, "sub"])(
  "git and the validator make the same files of a patch, with the prefix %s",
  async (gitPrefix) => {
    const { top, folder } = scratch();
    if (gitPrefix) git(top, "", "init");
    const edits = Object.keys(PAIRS)
      .sort()
      .map((path) => ({ path, before: before.get(path), after: after.get(path) }));
    const patch = await patchOf(edits, blobs, gitPrefix);
    expect(patch.match(/^rename from/gm)).toHaveLength(2);
    git(folder, patch, "apply");
    expect(new Map(refsIn(folder))).toEqual(after);
    expect(await validated(patch, { gitPrefix })).toEqual(after);
  },
);

test("the validator takes what git writes, with deltas and text that is not UTF-8", async () => {
  const { top, folder } = scratch();
  git(top, "", "init");
  git(top, "", "add", ".");
  const tree = git(top, "", "write-tree").toString().trim();
  rmSync(folder, { recursive: true });
  lay(folder, side(1));
  git(top, "", "add", ".");
  const patch = git(top, "", "diff", "--cached", "--binary", tree);
  expect(patch.toString()).toMatch(/^delta /m);
  expect(await validated(patch, { gitPrefix: "sub" })).toEqual(after);
  expect(await validated(git(top, "", "diff", "--cached", tree), { gitPrefix: "sub" })).toContainEqual(
    expect.stringMatching(/--binary/),
  );
});

test.each([
  ["an absolute link", { a: linkTo("/etc/passwd") }, /a leads outside/],
  ["a link upwards", { "lib/a": linkTo("../..") }, /lib\/a leads outside/],
  ["a link through a link", { "lib/up": linkTo(".."), a: linkTo("lib/up/..") }, /a leads outside/],
  ["a file beyond a link", { "gone link/a": "a\n" }, /both a file and a folder/],
])("refuses %s", async (_, files, problem) => {
  const edits = Object.entries(files).map(([path, file]) => ({ path, after: blobs.put(file) }));
  expect(await validated(await patchOf(edits, blobs))).toEqual([expect.stringMatching(problem)]);
});

test("refuses a link to what lies beside the inputs", async () => {
  const patchTo = (target) => patchOf([{ path: "was folder/b", after: blobs.put(linkTo(target)) }], blobs);
  for (const target of ["..", "../errand.yaml"])
    expect(await validated(await patchTo(target), { changes: ["was folder"] })).toEqual([
      expect.stringMatching(/leads outside/),
    ]);
  expect(await validated(await patchTo("../old name"), { changes: ["was folder"] })).toBeInstanceOf(Map);
});

test("refuses a binary part that is damaged, or is for other bytes", async () => {
  const edit = { path: "gone.bin", before: before.get("gone.bin"), after: after.get("new too.bin") };
  const damaged = (await patchOf([edit], blobs)).replace(/^z.{5}/m, "z00000");
  const foreign = await patchOf([{ ...edit, before: before.get("old.bin") }], blobs);
  for (const patch of [damaged, foreign])
    expect(await validated(patch)).toEqual([expect.stringMatching(/does not fit/)]);
});
