import { expect, test } from "vitest";
import { OutputProfile, saysTheSame } from "./profile.ts";

const jobs = (records, paid) =>
  new OutputProfile(
    "",
    Array.from({ length: records }, (_, index) => ({ title: "t", pay: index < paid ? "$1" : null })),
  );

test.each([
  [[20, 15], [20, 0], ["pay"]],
  [[20, 20], [4, 0], ["pay"]],
  [[20, 15], [20, 1], []],
  [[20, 15], [3, 0], []],
  [[20, 2], [20, 0], []],
  [[3, 3], [3, 0], []],
])("after records and values of %j, an output of %j lacks %j", (before, now, lacking) => {
  expect(jobs(...now).lacking(jobs(...before).sample)).toEqual(lacking);
});

test.each([[" \n"], ["{}"], ["null"], ['{"a":[" "]}'], ["[]", []], ["", [{ a: null }]]])(
  "%j is empty",
  (text, records) => {
    expect(new OutputProfile(text, records).isEmpty).toBe(true);
  },
);

test("zero and false are something, and layout is nothing", () => {
  expect([new OutputProfile("0").isEmpty, new OutputProfile("", [{ a: false }]).isEmpty]).toEqual([false, false]);
  expect([saysTheSame('{"a":1,"b":2}', '{ "b": 2, "a": 1 }\n'), saysTheSame("[1,2]", "[2,1]")]).toEqual([true, false]);
});

test("a nested field counts as the others do", () => {
  const offers = (seller) => new OutputProfile("", Array(20).fill({ title: "t", seller, sizes: [{ name: "S" }] }));
  const { sample } = offers({ name: "a", city: "Oslo" });
  expect(offers({ name: "a", city: null }).lacking(sample)).toEqual(["seller.city"]);
  expect(offers(null).lacking(sample)).toEqual(["seller"]);
  expect(offers({ name: "a" }).blanks([sample])).toEqual(["seller.city"]);
});
