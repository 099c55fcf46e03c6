import { existsSync } from "node:fs";
import {
  type Batch,
  type BatchSummary,
  digest,
  type ItemResult,
  type RecordedPage,
  type ResolvedTask,
} from "@errand/protocol";
import { type FetchPage, type LoadedConfig, readConfig } from "@errand/task";
import type { App } from "../app.ts";
import type { GroupItem } from "../group-state/group.ts";
import { pageFetcher } from "../pages.ts";
import type { PreparedRun } from "../prepare.ts";
import type { RunHandle } from "../run.ts";

/** All that says what a group's runs are. */
export type GroupSpec = Pick<Batch, "id" | "recipe" | "limits" | "out" | "nanos"> & {
  /** On a resume, the pages that the group's runs were given as inputs. */
  earlierPages?(): Promise<RecordedPage[]>;
};

/** A group's task, read and found sound. */
export interface GroupPlan {
  /** One for each different way in which the group's runs are started. */
  templates: PreparedRun[];
  /** Changes when the task is edited. */
  taskHash: string;
  /** What the person who starts the group should be told. */
  notes: string[];
  templateFor(item: GroupItem): PreparedRun;
  /**
   * Adds what is the item's own, such as its input. An error here fails that item alone.
   * @param results what has become of each of the group's items so far
   */
  runFor(item: GroupItem, results: ItemResult[]): Promise<PreparedRun>;
}

/** What a drive has written, besides each item's output. */
export interface GroupFiles {
  report?: string;
  hasLostOutput?: boolean;
}

/**
 * A group is a list of runs under one budget. Its kind says how each run is made and what is kept of the results.
 * Starting, driving, resuming and cancelling are the same for every kind. To add a kind, add its shape to `Batch.work`
 * and a case to `kindOf` in kinds.ts.
 */
export interface GroupKind {
  /**
   * Reads the task, and finds out before anything is spent whether the runs can start and the results be written.
   * @param known on a resume, what has become of each item
   */
  plan(spec: GroupSpec, names: string[], known?: ItemResult[]): Promise<GroupPlan>;
  /** Called when the task has been edited and some items have not started. It warns, or throws to refuse the resume. */
  onTaskEdited(): void;
  /** @returns the path of the item's output, if one was written */
  saveItem(spec: GroupSpec, item: GroupItem, result: ItemResult, run: RunHandle): Promise<string | undefined>;
  /** Called at the end of each drive, once every item has been saved. */
  finish(spec: GroupSpec, summary: BatchSummary): Promise<GroupFiles>;
}

export const outFolderOf = (app: App, { id, out }: GroupSpec): string => out ?? app.outputsOf(id);

/** The config that the group was started with or, where that is gone, the config at hand. */
export const configOf = (app: App, { recipe: { config } }: GroupSpec): Promise<LoadedConfig | undefined> =>
  config && existsSync(config) ? readConfig(config) : app.loadConfig();

/** All the runs of a group get the same page for an address. */
export const pageFetcherOf = (app: App, spec: GroupSpec): FetchPage =>
  pageFetcher(app, { config: () => configOf(app, spec), earlier: spec.earlierPages });

/** Stored groups depend on this giving the same hash for ever. */
export const taskHashOf = (jobs: ResolvedTask[]): string =>
  digest(JSON.stringify(jobs.map(({ limits: _, ...job }) => job)));
