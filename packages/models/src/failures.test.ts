import { describe, expect, test } from "vitest";
import { outcomeOf, PROVIDERS, streamOf } from "../../../test/support/model-server/client.ts";

const spendLimit = { type: "rate_limit_error", details: { error_code: "enforced_spend_limit_reached" } };

describe.each(PROVIDERS)("%s", (provider) => {
  test.each([
    [400, {}, {}, "fatal"],
    [403, {}, {}, "fatal"],
    [422, {}, {}, "fatal"],
    [408, {}, {}, "transient"],
    [409, {}, {}, "transient"],
    [502, {}, {}, "transient"],
    [529, {}, {}, "transient"],
    [413, {}, {}, "overflow"],
    [400, { type: "exceed_context_size_error" }, {}, "overflow"],
    [400, { code: "content_filter" }, {}, "refusal"],
    [500, "error parsing tool call: raw='{'", {}, "malformed"],
    [429, { message: "You exceeded your current quota. Reduce the length of the messages." }, {}, "rate-limit"],
    [429, spendLimit, { "x-should-retry": "true" }, "quota"],
    [429, { code: "credit_balance_exhausted" }, {}, "quota"],
    [429, { code: "organization_usage_limit_exceeded" }, {}, "quota"],
    [429, { code: "api_key_spend_limit_exceeded" }, {}, "quota"],
    [400, { message: "You have reached your specified workspace API usage limits." }, {}, "quota"],
    [402, {}, {}, "quota"],
    [402, {}, { "retry-after": "1" }, "rate-limit"],
    [400, {}, { "x-should-retry": "true" }, "transient"],
    [500, {}, { "x-should-retry": "false" }, "fatal"],
    [429, {}, { "x-should-retry": "false" }, "fatal"],
  ])("%i %j %j is %s, and free", async (status, error, headers, kind) => {
    expect(await outcomeOf(provider, { status, headers, body: { error } })).toMatchObject({
      failure: { kind },
      charge: "none",
    });
  });

  test.each([504, 524])("%i may have been charged", async (status) => {
    expect(await outcomeOf(provider, { status })).toMatchObject({ failure: { kind: "transient" }, charge: "unknown" });
  });

  test.each([
    [{ "retry-after": "120" }, 120_000],
    [{ "retry-after": "0.5" }, 500],
    [{ "retry-after": "2", "retry-after-ms": "30" }, 30],
    [{ "retry-after": "Sat, 01 Jan 2000 00:00:00 GMT" }, 0],
    [{ "retry-after": "Fri, 01 Jan 2100 00:00:00 GMT" }, expect.toSatisfy((ms) => ms > 1e11)],
    [{ "retry-after": "-1" }, undefined],
    [{ "retry-after": "soon" }, undefined],
  ])("reads the wait in %j", async (headers, expected) => {
    expect((await outcomeOf(provider, { status: 429, headers })).failure.retryAfterMs).toEqual(expected);
  });

  test.each([
    [{ type: "overloaded_error" }, "transient"],
    [{ type: "rate_limit_error" }, "rate-limit"],
    [{ code: 429 }, "rate-limit"],
    [{ type: "invalid_request_error" }, "fatal"],
    [{ type: "invalid_request_error", code: "context_length_exceeded" }, "overflow"],
    [spendLimit, "quota"],
  ])("%j inside a 200 is %s, and may have been charged", async (error, kind) => {
    const answers = [
      streamOf({ type: "error", error }),
      streamOf({ ...error, type: "error", code: error.code ?? error.type }),
      { status: 200, body: { error } },
    ];
    for (const answer of answers) {
      expect(await outcomeOf(provider, answer)).toMatchObject({ failure: { kind }, charge: "unknown" });
    }
  });

  test("finds the message in an error wrapped in a list", async () => {
    const { failure } = await outcomeOf(provider, { status: 400, body: [{ error: { message: "Bad key." } }] });
    expect(failure.message).toBe("The provider answered 400: Bad key.");
  });
});
