import { existsSync } from "node:fs";
import { linkTo, localFiles } from "@errand/protocol";
import { afterAll, expect, test } from "vitest";
import { hasBubblewrap } from "../test/support.ts";
import { Sandbox } from "./index.ts";

const isInstalled = hasBubblewrap && existsSync("/usr/lib/python3/dist-packages/bs4");
const sandbox = new Sandbox();
afterAll(() => sandbox.close());

const EVERY_BYTE = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
const files = localFiles([
  ["data/all.bin", EVERY_BYTE],
  ["tool", { content: "echo ran\n", executable: true }],
  ["plain.sh", { content: "#!/bin/sh\n", executable: false }],
  ["latest", linkTo("data")],
  ["old", linkTo("tool")],
  ["a.pdf", { content: Buffer.from("%PDF-1.4"), text: "Its text." }],
]);

const SCRIPTS = {
  javascript: `
    fs.writeFileSync("twice.bin", fs.readFileSync("latest/all.bin"));
    fs.appendFileSync("twice.bin", fs.readFileSync("data/all.bin"));
    fs.renameSync("tool", "moved"); fs.chmodSync("plain.sh", 0o755); fs.unlinkSync("old");
    fs.symlinkSync("/data/all.bin", "data/near"); fs.symlinkSync("../..", "data/out");
    console.log(fs.readlinkSync("latest"), fs.readFileSync("/.text/a.pdf.txt", "utf8"), fs.readFileSync("a.pdf", "latin1"));
    console.log(fs.readdirSync(".").join(" "))`,
  python: `import os
open("twice.bin", "wb").write(open("latest/all.bin", "rb").read() * 2)
os.rename("tool", "moved"); os.chmod("plain.sh", 0o755); os.remove("old")
os.symlink(os.path.abspath("data/all.bin"), "data/near"); os.symlink("../..", "data/out")
print(os.readlink("latest"), open("/.text/a.pdf.txt").read(), open("a.pdf").read())
print(*sorted(os.listdir()))`,
  bash: `cat latest/all.bin data/all.bin >twice.bin; mv tool moved; chmod +x plain.sh; rm old
    ln -s $PWD/data/all.bin data/near; ln -s ../.. data/out
    echo $(readlink latest) $(cat /.text/a.pdf.txt) $(cat a.pdf); echo $(ls -A)`,
};

test.for(Object.keys(SCRIPTS))("%s keeps bytes, modes and the links that stay inside", async (language, { skip }) => {
  if (language !== "javascript" && !isInstalled) skip("needs bubblewrap and python3-bs4");
  expect(await sandbox.run({ language, code: SCRIPTS[language], files })).toEqual({
    output: "data Its text. %PDF-1.4\na.pdf data latest moved plain.sh twice.bin\n",
    changes: new Map([
      ["twice.bin", { content: Buffer.concat([EVERY_BYTE, EVERY_BYTE]), executable: false }],
      ["tool", null],
      ["old", null],
      ["moved", { content: Buffer.from("echo ran\n"), executable: true }],
      ["plain.sh", { content: Buffer.from("#!/bin/sh\n"), executable: true }],
      ["data/near", linkTo("all.bin")],
    ]),
    dropped: ["data/out"],
  });
});

test("JavaScript that asks for UTF-8 gets another encoding decoded, and may change the bytes that it has read", async () => {
  const page = { content: Buffer.from("caf\xe9", "latin1"), text: "café" };
  const code = `fs.readFileSync("a").fill(0); console.log(fs.readFileSync("a", "utf8"), fs.readFileSync("a", "hex"))`;
  expect((await sandbox.run({ code, files: localFiles([["a", page]]) })).output).toBe("café 636166e9\n");
});

test("a link that leads out only through another link is dropped", async () => {
  const code = `fs.symlinkSync("..", "data/up"); fs.symlinkSync("data/up/..", "out"); fs.symlinkSync("loop", "loop")`;
  expect(await sandbox.run({ code, files })).toMatchObject({
    changes: new Map([["data/up", linkTo("..")]]),
    dropped: ["loop", "out"],
  });
});
