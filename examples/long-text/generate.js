// Writes log.txt, an invented repair log of 5 MB, and expected.json, the task's answer. Both are the same every time.
import { writeFileSync } from "node:fs";

const BYTES = 5_000_000;
const BUILDINGS = ["Alder House", "Birch Court", "Cedar Lodge", "Elm Tower", "Hazel Row", "Rowan Place"];

// A note is a trouble and an outcome. The lists share their words, so that no search tells them apart.
const WATER = [
  "The pipe under the sink has dripped through the cupboard floor.",
  "Rain has come in at the skylight and soaked the stair carpet.",
  "The washing machine emptied itself across the kitchen.",
  "The bath upstairs has been coming through the ceiling.",
  "A radiator valve has wept a puddle onto the boards.",
  "The cistern overflowed and the landing got a drenching.",
  "The cellar stood ankle deep after the main burst.",
  "Each shower sends a trickle out under the hall wall.",
  "The tank in the loft split, and the bedroom needed buckets.",
  "The dishwasher hose came off and sprayed the whole room.",
];
const OTHER = [
  "The pipe under the sink rattles, though it is bone dry.",
  "A gas leak was smelt beside the cooker.",
  "The water from the hot tap runs only lukewarm.",
  "The floodlight over the car park went dark.",
  "Cold air leaks in around the skylight, but rain never does.",
  "The washing machine would not start at all.",
  "The tenant feared a leak, but the only fault was a noisy fan.",
  "A flood of junk mail has jammed the letter box.",
  "The radiator in the bedroom stays cold.",
  "The cellar door burst its hinge in the wind.",
  "The light above the bath flickers.",
  "The handle of the cistern came off in the tenant's hand.",
  "A drip of old paint has glued the window shut.",
  "The water meter's display went blank.",
  "Mice have come through the ceiling of the pantry.",
];
const OPEN = [
  "It was marked as fixed, but it is just as bad today.",
  "The fitter came, lacked the part and left it as it was.",
  "Nobody has been round yet.",
  "We hope to have it repaired by Friday.",
  "It would be mended by now if the van had not broken down.",
  "Last week's repair held for a single day.",
  "The tenant asks when it will finally be resolved.",
  "A quote is agreed, and the work is still to be booked.",
  "The flat next door was sorted out, but this one was not.",
  "The caretaker tried his best and got nowhere.",
];
const OVER = [
  "It was not fixed on Monday, but Tuesday's visit cured it.",
  "The fitter came with the part, and all is well again.",
  "Nobody need come round, as the tenant's son has mended it.",
  "It has given no trouble since Friday's visit.",
  "The repair is done, and only the invoice is outstanding.",
  "We feared that the repair would fail, but it has held.",
  "The tenant, who was still waiting last week, now thanks us for the cure.",
  "Nothing remains to be done, as it is as good as new.",
  "After three failed tries, the fourth did the trick.",
  "The caretaker saw to it, and the problem is a thing of the past.",
];

const OPENINGS = [
  "",
  "By phone, ",
  "From the night porter, ",
  "On inspection ",
  "Flat says ",
  "As told at the desk, ",
  "By email, ",
];
const JOINS = [", and ", "; ", " - ", ": ", " (update) "];

let state = 2026;
function pick(items) {
  state = (state * 48_271) % (2 ** 31 - 1);
  return items[state % items.length];
}

const lower = (text) => text[0].toLowerCase() + text.slice(1);
const noteOf = (trouble, outcome) => `${pick(OPENINGS)}${lower(trouble.slice(0, -1))}${pick(JOINS)}${lower(outcome)}`;
const NOTES = [...WATER, ...OTHER].flatMap((trouble) =>
  [...OPEN, ...OVER].map((outcome) => ({
    note: noteOf(trouble, outcome),
    isCounted: WATER.includes(trouble) && OPEN.includes(outcome),
  })),
);

const counts = new Map(BUILDINGS.map((building) => [building, 0]));
let log = "";
for (let number = 1; log.length < BYTES; number++) {
  const [building, { note, isCounted }] = [pick(BUILDINGS), pick(NOTES)];
  if (isCounted) counts.set(building, counts.get(building) + 1);
  const time = new Date(Date.UTC(2020, 0, 1) + number * 90 * 60_000).toISOString().slice(0, 16);
  log += `${number} | ${time} | ${building} | ${note}\n`;
}

const expected = Array.from(counts, ([building, entries]) => ({ building, entries }));
writeFileSync(new URL("log.txt", import.meta.url), log);
writeFileSync(new URL("expected.json", import.meta.url), `${JSON.stringify(expected, null, 2)}\n`);
