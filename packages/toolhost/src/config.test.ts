import { ToolSource } from "@errand/protocol";
import { expect, test } from "vitest";
import { explain } from "../../task/src/explain.ts";

test("a source means the same when it is parsed again", () => {
  const once = ToolSource.parse({ command: "shop", args: ["--port", 80], env: { DEBUG: true }, timeout: "2m" });
  expect(once).toEqual({ command: "shop", args: ["--port", "80"], env: { DEBUG: "true" }, timeout: "2m" });
  expect(ToolSource.parse(once)).toEqual(once);
});

test.each([
  [{}, "", "give `module`"],
  ["./shop.ts", "", "expected keys with values"],
  [{ comand: "shop" }, "comand", 'Did you mean "command"?'],
  [{ module: "a.ts", url: "http://localhost/" }, "url", "not both"],
  [{ module: "a.ts", env: {} }, "env", "it goes with `command`"],
  [{ module: "a.ts", needsApproval: false }, "needsApproval", "say this themselves"],
  [{ module: "a.ts", timeout: 30 }, "timeout", "with its unit"],
  [{ command: "shop", args: "a b" }, "args", "expected a list"],
  [{ url: "localhost:3001" }, "url", "a whole address"],
])("%j is explained", (source, key, words) => {
  expect(explain(ToolSource, source).problems).toEqual([
    { at: key ? [key] : [], message: expect.stringContaining(words) },
  ]);
});
