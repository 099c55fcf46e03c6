import type { Driver } from "@errand/app/groups/driver";
import {
  agentOf,
  type Batch,
  clip,
  describeMissingService,
  dollars,
  duration,
  hasPassed,
  isUnfinished,
  ROOT_AGENT,
  toUsd,
} from "@errand/protocol";
import { print, tell } from "../view/terminal.ts";
import { liveArea } from "./live-area.ts";

const FRAME_MS = 200;
const LINE_EVERY_MS = 3000;
const BAR_WIDTH = 20;

interface Figures {
  done: number;
  passed: number;
  usd: number;
}

/** On stderr: a bar for a terminal, and for anything else a line now and then. */
export class GroupProgress implements Disposable {
  private readonly draw = liveArea();
  private readonly timer = setInterval(() => this.show(), this.draw ? FRAME_MS : LINE_EVERY_MS);
  private readonly began = Date.now();
  private readonly driver: Driver;
  private readonly record: Batch;
  private readonly doneBefore: number;
  private lastTold = "";

  constructor(driver: Driver) {
    this.driver = driver;
    this.record = driver.group.record;
    this.doneBefore = this.figures().done;
  }

  /** Prints a line on stdout, which may be the terminal that the bar is on. */
  print(line: string): void {
    if (process.stdout.isTTY) this.draw?.clear();
    print(line);
  }

  [Symbol.dispose](): void {
    clearInterval(this.timer);
    if (this.draw) this.draw.clear();
    else this.show();
  }

  private show(): void {
    const { driver, record } = this;
    const { done, passed, usd } = this.figures();
    const all = driver.results.length;
    const budget = record.nanos === undefined ? "" : ` of ${dollars(toUsd(record.nanos))}`;
    const facts = [
      `${done}/${all} done`,
      `${passed} accepted`,
      `${dollars(usd)}${budget} ${record.recipe.replay ? "replayed" : "spent"}`,
    ].join(", ");
    const secondsEach = (Date.now() - this.began) / 1000 / (done - this.doneBefore);
    const isGoing = done > this.doneBefore && done < all && !driver.halt;
    const line = isGoing ? `${facts}, ${duration(secondsEach * (all - done))} left` : facts;
    const wants = new Set(
      driver.active.values().flatMap(({ state }) => state.missingServices.map(describeMissingService)),
    );

    if (this.draw) {
      const filled = Math.floor((BAR_WIDTH * done) / all);
      const bar = `${"█".repeat(filled)}${"░".repeat(BAR_WIDTH - filled)}  ${line}`;
      this.draw([clip(bar, (process.stderr.columns || 80) - 1), ...wants].join("\n"));
    } else if (this.lastTold !== [facts, ...wants].join()) {
      this.lastTold = [facts, ...wants].join();
      tell([line, ...wants].join("\n"));
    }
  }

  private figures(): Figures {
    const { results, active } = this.driver;
    const figures = { done: 0, passed: 0, usd: 0 };
    for (const result of results) {
      figures.done += Number(!isUnfinished(result));
      figures.passed += Number(hasPassed(result));
      figures.usd += result.usd;
    }
    for (const [{ index }, { state }] of active)
      figures.usd += toUsd(agentOf(state, ROOT_AGENT).family.spent) - (results[index]?.usd ?? 0);
    return figures;
  }
}
