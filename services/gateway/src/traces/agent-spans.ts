import { type Agent, type Event, type EventOf, modelOf, publicRoleOf, toUsd } from "@errand/protocol";
import { content, modelAttributes, outputMessage, type Span, textPart, usageAttributes } from "./span.ts";

const TOOL_NAME = /^[\w.-]{1,64}$/;

type OpenSpan = (name: string, parent: Span, at: number, attributes: Span["attributes"]) => Span;

/** The span of one spell of an agent's work, and the spans of its model calls, tools and checks. */
export class AgentSpans {
  readonly span: Span;
  private readonly agent: Agent;
  private readonly open: OpenSpan;
  private readonly withContent: boolean;
  private readonly calls = new Map<string, Span>();
  private readonly checks = new Map<string, Span>();
  private lastCall: Span | undefined;
  /** The last reply's tool calls that have no result yet, in order. */
  private tools: { span: Span; key: string; hasParked?: boolean }[] = [];
  /** What the next request adds to the agent's transcript. */
  private input: object[] = [];
  private nanos = 0;

  constructor(agent: Agent, parent: Span, at: number, open: OpenSpan, withContent: boolean) {
    this.agent = agent;
    this.open = open;
    this.withContent = withContent;
    const role = publicRoleOf(agent);
    this.span = open(`invoke_agent ${role}`, parent, at, {
      "gen_ai.operation.name": "invoke_agent",
      "gen_ai.agent.name": role,
      "gen_ai.agent.id": agent.id,
      ...modelAttributes(agent.model),
      "errand.pool": agent.pool,
      "errand.usd": 0,
    });
  }

  add(event: Event, at: number): void {
    switch (event.type) {
      case "agent.prompted":
        this.capture(this.span, "gen_ai.system_instructions", [textPart(event.system)]);
        break;
      case "agent.told":
        this.input.push({ role: "user", parts: [textPart(event.text)] });
        break;
      case "attempt.reserved":
        this.startCall(event, at);
        break;
      case "attempt.settled":
      case "attempt.unconfirmed":
        this.endCall(event, at);
        break;
      case "model.failed":
        if (this.lastCall) this.lastCall.error = event.failure.kind;
        break;
      case "model.replied":
        this.startTools(event, at);
        break;
      case "tool.answered":
        this.endTool(event, at);
        break;
      case "call.requested":
      case "wait.started":
        this.park(event.key);
        break;
      case "candidate.queued": {
        const { mode } = event.candidate;
        // A candidate is queued again after a review.
        if (!this.checks.has(event.key))
          this.checks.set(
            event.key,
            this.open("check", this.park(event.key) ?? this.span, at, { "errand.check.mode": mode }),
          );
        break;
      }
      case "candidate.judged": {
        const check = this.checks.get(event.key);
        if (!check) break;
        check.end = at;
        check.attributes["errand.check.verdict"] = event.verdict.kind;
        if (event.verdict.kind === "broken") check.error = "broken";
        if (event.verdict.kind === "failed")
          this.capture(check, "errand.check.problems", content(event.verdict.problems.join("\n")));
        break;
      }
    }
  }

  /** Notes that a tool call waits for somebody else, so that it lasts until its result is journalled. */
  park(key: string): Span | undefined {
    const tool = this.tools.find((one) => key === one.key || key.startsWith(`${one.key}.`));
    if (tool) tool.hasParked = true;
    return tool?.span;
  }

  end(at: number): void {
    for (const span of [this.span, ...this.tools.map(({ span }) => span), ...this.checks.values()]) span.end ??= at;
  }

  private startCall({ attempt, summary, cap }: EventOf<"attempt.reserved">, at: number): void {
    const model = modelOf(this.agent, summary);
    const call = this.open(`chat ${model.model}`, this.span, at, {
      "gen_ai.operation.name": "chat",
      ...modelAttributes(model),
      "gen_ai.request.max_tokens": cap,
      "errand.summary": summary && true,
    });
    call.isClient = true;
    this.calls.set(attempt, call);
    if (!summary) this.capture(call, "gen_ai.input.messages", this.input);
  }

  private endCall(event: EventOf<"attempt.settled" | "attempt.unconfirmed">, at: number): void {
    const call = this.calls.get(event.attempt);
    if (!call) return;
    this.lastCall = call;
    call.end ??= at;
    call.attributes["errand.unconfirmed_usd"] = event.type === "attempt.unconfirmed" ? toUsd(event.nanos) : undefined;
    if (event.type === "attempt.unconfirmed") return;
    this.nanos += event.nanos;
    call.attributes["errand.usd"] = toUsd(event.nanos);
    this.span.attributes["errand.usd"] = toUsd(this.nanos);
    for (const [name, tokens] of Object.entries(event.usage ? usageAttributes(event.usage) : {})) {
      call.attributes[name] = tokens;
      this.span.attributes[name] = Number(this.span.attributes[name] ?? 0) + tokens;
    }
  }

  private startTools({ reply }: EventOf<"model.replied">, at: number): void {
    this.input = [];
    if (this.lastCall) this.capture(this.lastCall, "gen_ai.output.messages", [outputMessage(reply)]);
    this.tools = reply.calls.map(({ id, name: written, arguments: args }, position) => {
      // A model can write anything as a tool's name.
      const name = TOOL_NAME.test(written) ? written : "unknown";
      const span = this.open(`execute_tool ${name}`, this.span, at, {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": name,
        "gen_ai.tool.call.id": id,
      });
      this.capture(span, "gen_ai.tool.call.arguments", content(args));
      return { span, key: `${this.agent.steps}.${position + 1}` };
    });
  }

  /** Results are journalled together with the next request, so most tools are timed by the duration that they report. */
  private endTool({ result, ms }: EventOf<"tool.answered">, at: number): void {
    const { span, hasParked } = this.tools.shift() ?? {};
    if (!span) return;
    span.end = hasParked ? at : Math.min(at, span.start + ms);
    if (result.isError) span.error = "tool_error";
    const response = content(result.text);
    this.capture(span, "gen_ai.tool.call.result", response);
    this.input.push({
      role: "tool",
      parts: [{ type: "tool_call_response", id: span.attributes["gen_ai.tool.call.id"], response }],
    });
    const [next] = this.tools;
    if (next && !next.hasParked) next.span.start = span.end;
  }

  /** The only way by which a prompt, a reply or a file's text gets into a span. */
  private capture(span: Span, name: string, value: string | object[]): void {
    if (this.withContent) span.attributes[name] = typeof value === "string" ? value : JSON.stringify(value);
  }
}
