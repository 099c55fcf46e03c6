import { localFiles } from "@errand/protocol";
import { Sandbox } from "@errand/sandbox";
import { afterAll, expect, test } from "vitest";
import { Sessions } from "./store.ts";

const sandbox = new Sandbox({ lazy: true });
afterAll(() => sandbox.close());

const open = (sessions, id, waiting) =>
  sessions.use(id, async (slot) => {
    const interpreter = await sandbox.openSession("javascript", localFiles(), new AbortController().signal);
    slot.session = { interpreter, cells: [], wasReset: false, waiting };
    return interpreter;
  });

test("a new session takes the room of the oldest that is not in the middle of a cell", async () => {
  const sessions = new Sessions({ most: 2 });
  const all = [await open(sessions, "a", {}), await open(sessions, "b"), await open(sessions, "c")];
  expect(all.map(({ alive }) => alive)).toEqual([true, false, true]);
});

test("an idle session ends", async () => {
  const interpreter = await open(new Sessions({ idleMs: 1 }), "a");
  await expect.poll(() => interpreter.alive).toBe(false);
});
