import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { eventually, hasBubblewrap, processes, workspace } from "../../test/support.ts";
import { Sandbox } from "../index.ts";

// Where the programs are installed, a probe that fails is a fault and no reason to skip.
const isInstalled = hasBubblewrap && existsSync("/usr/lib/python3/dist-packages/bs4");
const sandbox = new Sandbox();
afterAll(() => sandbox.close());

const run = (language, code, texts = {}, box = sandbox) => box.run({ language, code, files: workspace(texts) });
const like = (pattern) => expect.stringMatching(pattern);

function open(options) {
  const box = new Sandbox(options);
  onTestFinished(() => box.close());
  return box;
}

describe.skipIf(!isInstalled)("Python and bash (skipped without bubblewrap and python3-bs4)", () => {
  test("a run is a function from one workspace to the next", async () => {
    const code = `
import bs4, os, helper
print(bs4.BeautifulSoup(open("ü b.html").read(), "html.parser").p.text, helper.N)
os.makedirs("out/__pycache__"); open("out/__pycache__/a.txt", "w").close()
open("out/é.txt", "w", newline="").write("\\ufeffa\\r\\n"); open("out/empty", "w").close()
open("image.png", "wb").write(b"\\x89PNG"); open("a\\nb", "w").close(); os.mkfifo("pipe")
os.remove("old.txt"); os.chmod("out/empty", 0); os.chmod("out", 0)
raise ValueError("late")`;
    const texts = { "ü b.html": "<p>Grüße</p>", "helper.py": "N = 7", "old.txt": "", "same.txt": "\uFEFFa\0" };
    expect(await run("python", code, texts)).toEqual({
      output: like(/^Grüße 7\nTraceback.*line 8.*ValueError: late\n$/s),
      error: "It exited with status 1.",
      changes: new Map([
        ["old.txt", null],
        ["image.png", { content: Buffer.from("\x89PNG", "latin1"), executable: false }],
        ["out/empty", ""],
        ["out/é.txt", "\uFEFFa\r\n"],
      ]),
      dropped: ["a\nb", "pipe"],
    });
  });

  test("a folder that is asked for is there though empty", async () => {
    const job = { language: "bash", code: "echo 1 >> memory/k.md", files: workspace(), folders: ["memory"] };
    expect((await sandbox.run(job)).changes).toEqual(new Map([["memory/k.md", "1\n"]]));
  });

  test("bash has node and python, runs a file with a shebang, and leaves nothing running", async () => {
    const code = "sleep 987.6 & ./hello; node -v >/dev/stderr; python -c 'print(1)' | awk '{print $1 + 1}'; cat";
    const { output, error } = await run("bash", code, { hello: "#!/usr/bin/env bash\necho hello" });
    expect([output, error]).toEqual([`hello\n${process.version}\n2\n`, undefined]);
    expect(processes().filter(({ args }) => args.includes("987.6"))).toEqual([]);
  });

  test("a script's extension gives its language, and it need not be among the files", async () => {
    const ran = await sandbox.run({ code: "print(__file__)", path: "a/b.py", files: workspace() });
    expect(ran).toMatchObject({ output: "/workspace/a/b.py\n", changes: new Map() });
  });

  test("there is no network, host file or host variable, and a link leads nowhere", async () => {
    let connections = 0;
    const server = createServer((socket) => socket.end(`${++connections}`)).listen(0, "127.0.0.1");
    await once(server, "listening");
    const folder = mkdtempSync(join(tmpdir(), "errand-outside-"));
    onTestFinished(() => {
      server.close();
      rmSync(folder, { recursive: true });
    });
    const [{ port }, secret] = [server.address(), join(folder, "secret")];
    writeFileSync(secret, "SECRET");

    const [bash, socket, file] = await Promise.all([
      run(
        "bash",
        `cat </dev/tcp/127.0.0.1/${port}; cat ${secret}; echo x >${secret}; touch ../x
         ln -sf ${secret} kept.txt; ln -s ${folder} out; cat kept.txt; env`,
        { "kept.txt": "text" },
      ),
      run("python", `import socket; socket.create_connection(("127.0.0.1", ${port}))`),
      run("python", `import os; os.symlink("${secret}", "link"); print(open("link").read())`),
    ]);
    expect(bash).toMatchObject({ changes: new Map(), dropped: ["kept.txt", "out"] });
    expect(bash.output).toMatch(/refused.*No such file.*No such file.*Read-only.*kept.txt: No such file/s);
    expect(bash.output).not.toMatch(/SECRET|ERRAND_BUILD/);
    expect(socket.output).toMatch(/ConnectionRefusedError/);
    expect(file).toMatchObject({ output: like(/FileNotFoundError/), changes: new Map(), dropped: ["link"] });
    expect([connections, readFileSync(secret, "utf8")]).toEqual([0, "SECRET"]);
  });

  // Each loop ends by itself at 1,024 processes, so that a broken limit cannot harm the machine.
  test.each([
    ["bash", "f() { (($1)) || exec sleep 876.5; f $(($1 - 1)) & f $(($1 - 1)); }; touch a; f 10"],
    ["python", "import os, time\nfor _ in range(10):\n  try: os.fork()\n  except OSError: pass\ntime.sleep(99)"],
  ])("a fork loop in %s is stopped, while another run goes on", async (language, code) => {
    const [loop, other] = await Promise.all([
      run(language, code, {}, open({ memoryMb: 8192 })),
      run("bash", "echo fine"),
    ]);
    expect(loop).toMatchObject({ error: like(/limit of 512 processes/), changes: new Map() });
    expect(other.output).toBe("fine\n");
    await eventually(() => processes().filter(({ args }) => args.includes("876.5"))).toEqual([]);
  });

  test("the kernel limits processes too, even for root, and the limit cannot be raised", async () => {
    const { output } = await run("bash", "ulimit -u; ulimit -u 9999; prlimit --nproc=1 timeout 9 true");
    expect(output).toMatch(/^528\n.*not permitted.*fork.*unavailable/s);
  });

  test("memory is limited over all processes together", async () => {
    const code =
      "for i in 1 2 3 4 5; do python3 -c 'import time; a = b\"a\" * 60_000_000; time.sleep(99)' & done; wait";
    expect((await run("bash", code, {}, open({ memoryMb: 200 }))).error).toMatch(/memory limit of 200 MB/);
  });

  test("memory that would go uncounted cannot be had, and a pool of processes does without it", async () => {
    const code = "import multiprocessing, os\nprint(multiprocessing.Pool(2).map(abs, [-1]))\nos.memfd_create('a')";
    expect((await run("python", code)).output).toMatch(/^\[1\]\n.*Function not implemented/s);
  });

  test.each([
    ["bash", "touch a; cat /dev/zero >big", /limit of 128 MB/],
    ["python", "f = open('big', 'w')\nwhile True: f.write('a' * 2**20)", /limit of 128 MB/],
    ["bash", "truncate -s 1T sparse", /limit of 128 MB/],
    ["bash", "cat /dev/zero >/tmp/big", /status 1/],
    ["bash", "cd /tmp; seq 300000 | xargs touch; sleep 99", /limit of 100,000 new files/],
  ])("a full disk changes no files: %s, %s", async (language, code, error) => {
    expect(await run(language, code)).toMatchObject({ error: like(error), changes: new Map() });
  });

  test("time and output are limited", async () => {
    expect(await run("bash", "touch a; sleep 99", {}, open({ timeMs: 300 }))).toMatchObject({
      error: like(/time limit of 0.3 s/),
      changes: new Map(),
    });
    const { output } = await run("bash", "yes | head -c 9000000");
    expect(output.slice(8e6 - 2)).toMatch(/^y\n\n\[Output was cut.*\]\n$/);
  });

  test("no process outlives an owner that is killed", async () => {
    const sleepers = () => processes().filter(({ args }) => args[0] === "sleep" && args[1] === "654.2");
    const script = `
      import { Sandbox } from ${JSON.stringify(join(import.meta.dirname, "../index.ts"))};
      await new Sandbox().run({ language: "bash", code: "sleep 654.2 & sleep 654.2", files: { refs: new Map(), mounts: [] } });`;
    const owner = spawn(process.execPath, ["--experimental-strip-types", "--input-type=module", "-e", script]);
    await eventually(sleepers).toHaveLength(2);
    owner.kill("SIGKILL");
    await eventually(sleepers).toEqual([]);
  });

  test("an abort ends a run and its processes, and so does closing", async () => {
    const sleepers = () => processes().filter(({ args }) => args.includes("765.4"));
    const [box, abort] = [open(), new AbortController()];
    const job = { language: "bash", code: "sleep 765.4", files: workspace() };
    const aborted = expect(box.run({ ...job, signal: abort.signal })).rejects.toThrow("revoked");
    const closed = expect(box.run(job)).rejects.toThrow("closed");
    await eventually(sleepers).toHaveLength(2);
    abort.abort(new Error("revoked"));
    await aborted;
    await box.close();
    await closed;
    await eventually(sleepers).toEqual([]);
  });
});
