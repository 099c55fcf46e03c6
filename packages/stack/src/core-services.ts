import type { ServiceName } from "@errand/protocol";

/** The services that every run needs. The gateway lies above `app`, so it has a process of its own kind. */
export const SERVICES = ["host-guard", "parent", "worker", "validator"] as const satisfies ServiceName[];
export type CoreService = (typeof SERVICES)[number];
