import type { Client, Config, Plan, RebuiltRequest, RequestAddress, RunRecord } from "@errand/client";

/** What the console needs from the command that starts it. */
export interface Host {
  /** 0 for any that is free. */
  port: number;
  /** The folder that holds the page's script and styles. */
  bundles: string;
  /** Who the journal says has responded. */
  person: string;
  /** It may be another after the bus has moved. */
  client(): Promise<Client>;
  rebuildRequest(run: RunRecord, address: RequestAddress): Promise<RebuiltRequest>;
  /** Has services and keys ready for a run to go on. Only a person's action calls it. */
  provideFor(plan: Plan): Promise<{ config: Config; configFile: string | undefined }>;
}
