import { packageVersion } from "@errand/stack/build";
import { SpanKind, SpanStatusCode, TraceFlags } from "@opentelemetry/api";
import { ExportResultCode, millisToHrTime } from "@opentelemetry/core";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import type { ReadableSpan } from "@opentelemetry/sdk-trace";
import type { Receiver } from "../outbox/receiver.ts";
import type { Span } from "./span.ts";
import { traceOf } from "./trace.ts";

/** Collectors take 4 MB in a request by default, and a span with content can be large. */
const SPANS_PER_REQUEST = { plain: 512, withContent: 32 };

/** Exports a run's spans when it ends. The exporter reads the usual OTEL_ variables for its address and headers. */
export function traceReceiver(env: NodeJS.ProcessEnv): Receiver {
  const withContent = /^(true|span_only|span_and_event)$/i.test(
    env.OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT ?? "",
  );
  const exporter = new OTLPTraceExporter();
  const instrumentationScope = { name: "errand", version: packageVersion() };
  const resource = resourceFromAttributes({
    "service.name": "errand",
    "service.version": instrumentationScope.version,
  }).merge(detectResources({ detectors: [envDetector] }));

  function readable(
    traceId: string,
    { id, parent, name, isClient, start, end = start, attributes, error }: Span,
  ): ReadableSpan {
    const contextOf = (spanId: string): ReturnType<ReadableSpan["spanContext"]> => ({
      traceId,
      spanId,
      traceFlags: TraceFlags.SAMPLED,
    });
    return {
      name,
      kind: isClient ? SpanKind.CLIENT : SpanKind.INTERNAL,
      spanContext: () => contextOf(id),
      parentSpanContext: parent === undefined ? undefined : contextOf(parent),
      startTime: millisToHrTime(start),
      endTime: millisToHrTime(end),
      duration: millisToHrTime(end - start),
      status: { code: error === undefined ? SpanStatusCode.UNSET : SpanStatusCode.ERROR },
      attributes: Object.fromEntries(
        Object.entries({ ...attributes, "error.type": error }).filter(([, value]) => value !== undefined),
      ),
      links: [],
      events: [],
      ended: true,
      resource,
      instrumentationScope,
      droppedAttributesCount: 0,
      droppedEventsCount: 0,
      droppedLinksCount: 0,
    };
  }

  const send = (spans: ReadableSpan[]): Promise<void> =>
    new Promise((resolve, reject) =>
      exporter.export(spans, ({ code, error }) => (code === ExportResultCode.SUCCESS ? resolve() : reject(error))),
    );

  return {
    name: "traces",
    events: ["ended"],
    async deliver({ run }, journal, signal) {
      const { traceId, spans } = traceOf(run, journal, withContent);
      while (spans.length > 0) {
        signal.throwIfAborted();
        const some = spans.splice(0, SPANS_PER_REQUEST[withContent ? "withContent" : "plain"]);
        await send(some.map((span) => readable(traceId, span)));
      }
    },
  };
}
