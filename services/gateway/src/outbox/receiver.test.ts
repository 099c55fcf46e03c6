import { expect, test } from "vitest";
import { noticesIn } from "./receiver.ts";

test("a cancellation is announced, unless it is part of a removal", () => {
  const notices = (forRemoval) =>
    noticesIn({ events: [{ type: "run.ended", ending: { status: "cancelled" }, forRemoval }] });
  expect([notices(undefined), notices(true)]).toEqual([["ended"], []]);
});
