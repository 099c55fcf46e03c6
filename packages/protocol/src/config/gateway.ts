import { z } from "zod";
import { Labels } from "../stored/labels.ts";
import { Name } from "../stored/model-assignments.ts";
import { Variable } from "./variable.ts";

const BODY_MB_MAX = 256;

const TokenEntry = z.strictObject({
  env: Variable,
  tasks: z.array(Name).optional(),
  budget: z.strictObject({ day: z.number().nonnegative().max(1e6).optional() }).optional(),
  requestsPerMinute: z.int().positive().optional(),
});
export type TokenEntry = z.infer<typeof TokenEntry>;

const Api = z.strictObject({
  host: z.string().min(1).optional(),
  port: z.int().min(0).max(65_535).optional(),
  maxBodyMb: z.number().positive().max(BODY_MB_MAX).optional(),
  tokens: z.record(Name, TokenEntry),
});

export const WebhookEvent = z.enum(["ended", "asked"]);
export type WebhookEvent = z.infer<typeof WebhookEvent>;

const WebhookEntry = z.strictObject({
  url: z
    .url({ protocol: /^https?$/, error: "give a whole address, such as https://example.com/hooks", abort: true })
    .refine((text) => {
      const { username, password } = new URL(text);
      return !(username || password);
    }, "remove the user and password. The receiver knows errand by the signature"),
  secretEnv: Variable,
  events: z.array(WebhookEvent).min(1).optional(),
});
export type WebhookEntry = z.infer<typeof WebhookEntry>;

const ScheduleEntry = z.strictObject({
  task: Name,
  cron: z.string().min(1),
  timezone: z.string().min(1).optional(),
  labels: Labels.optional(),
});
export type ScheduleEntry = z.infer<typeof ScheduleEntry>;

/** The keys of the config that only the gateway acts on. */
export const GatewayConfig = z.strictObject({
  tasks: z.record(Name, z.string().min(1)).optional(),
  api: Api.optional(),
  webhooks: z.record(Name, WebhookEntry).optional(),
  schedules: z.record(Name, ScheduleEntry).optional(),
});
