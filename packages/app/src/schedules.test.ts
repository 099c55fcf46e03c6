import { expect, test } from "vitest";
import { lastTick, scheduleOf } from "./schedules.ts";

const inParis = (cron) => scheduleOf("s", { task: "t", cron, timezone: "Europe/Paris" }, "").cron;
const shown = (time) => new Date(time).toISOString().slice(5, 16);

/** The ticks of a gateway that looks every seven minutes. */
function ticks(pattern, from, hours) {
  const cron = inParis(pattern);
  const found = [Date.parse(from)];
  for (let now = found[0]; now <= found[0] + hours * 3600_000; now += 7 * 60_000) {
    const tick = lastTick(cron, found.at(-1), now);
    if (tick !== undefined) found.push(tick);
  }
  return found.slice(1).map(shown);
}

test("a time that the clocks skip starts once, when they change", () => {
  expect(ticks("30 2 * * *", "2027-03-27T12:00Z", 48)).toEqual(["03-28T01:00", "03-29T00:30"]);
});

test("a time that the clocks repeat starts once, and an hourly schedule stays hourly", () => {
  expect(ticks("30 2 * * *", "2027-10-30T12:00Z", 48)).toEqual(["10-31T00:30", "11-01T01:30"]);
  expect(ticks("0 * * * *", "2027-10-30T23:30Z", 3)).toEqual(["10-31T00:00", "10-31T01:00", "10-31T02:00"]);
});

test("after downtime only the last missed tick is due", () => {
  const [after, now] = ["2026-01-01T02:00Z", "2027-06-10T12:00:07.500Z"].map(Date.parse);
  expect(shown(lastTick(inParis("0 3 * * *"), after, now))).toBe("06-10T01:00");
  expect(lastTick(inParis("* * * * * *"), after, now)).toBe(now - 500);
});

test("a clock that is set back repeats no tick", () => {
  const after = Date.parse("2027-06-10T01:00Z");
  for (const now of [after - 3600_000, after]) expect(lastTick(inParis("0 * * * *"), after, now)).toBeUndefined();
});

test.each([
  [{ cron: "every day" }, /Give the minute, hour/],
  [{ cron: "0 25 * * *" }, /25.*Give the minute/],
  [{ cron: "0 0 30 2 *" }, /never comes/],
  [{ cron: "0 3 * * *", timezone: "Paris" }, /not a time zone/],
])("%o is refused", (entry, message) => {
  expect(() => scheduleOf("s", { task: "t", ...entry }, "")).toThrow(message);
});
