import { Counter, Gauge, type Registry } from "prom-client";

export interface GatewayMetrics {
  requests: Counter<"operation" | "status" | "token">;
  deliveries: Counter<"receiver" | "outcome">;
  pending: Gauge<"receiver">;
  ticks: Counter<"schedule" | "outcome">;
}

export const gatewayMetrics = (registry: Registry): GatewayMetrics => ({
  requests: new Counter({
    name: "errand_api_requests_total",
    help: "Requests to the HTTP API",
    labelNames: ["operation", "status", "token"],
    registers: [registry],
  }),
  deliveries: new Counter({
    name: "errand_deliveries_total",
    help: "Tries to deliver a webhook or a trace, by outcome: delivered, failed or dropped",
    labelNames: ["receiver", "outcome"],
    registers: [registry],
  }),
  pending: new Gauge({
    name: "errand_deliveries_pending",
    help: "Webhooks and traces that this gateway has yet to deliver",
    labelNames: ["receiver"],
    registers: [registry],
  }),
  ticks: new Counter({
    name: "errand_schedule_ticks_total",
    help: "Ticks of a schedule, by outcome: started or failed",
    labelNames: ["schedule", "outcome"],
    registers: [registry],
  }),
});
