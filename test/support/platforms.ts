import { createHash, createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import { onTestFinished } from "vitest";

/** Keeps the SDKs from the machine's own credentials, and from the clouds' metadata addresses. */
export const noAmbientCredentials = (folder, standInUrl) => ({
  AWS_EC2_METADATA_DISABLED: "true",
  AWS_CONFIG_FILE: `${folder}/aws-config`,
  AWS_SHARED_CREDENTIALS_FILE: `${folder}/aws-credentials`,
  METADATA_SERVER_DETECTION: "none",
  // On a machine of Google's own, its SDK asks for a token whatever the variable above says.
  GCE_METADATA_HOST: new URL(standInUrl).host,
  CLOUDSDK_CONFIG: folder,
  AZURE_TOKEN_CREDENTIALS: "EnvironmentCredential",
});

const sha256 = (data) => createHash("sha256").update(data).digest("hex");
const hmac = (key, data) => createHmac("sha256", key).update(data).digest();

/** The access key that signed a request with Signature Version 4, if the signature is right. */
export function signerOf({ url, headers, body }, secrets, region) {
  const [, id, scope, names, signature] =
    /^AWS4-HMAC-SHA256 Credential=(\w+)\/(\S+), SignedHeaders=(\S+), Signature=(\w+)$/.exec(headers.authorization) ??
    [];
  if (!secrets[id] || !scope.endsWith(`/${region}/bedrock/aws4_request`)) return undefined;
  const signed = names.split(";");
  if (Object.keys(headers).some((name) => /^(host$|x-amz)/.test(name) && !signed.includes(name))) return undefined;
  const [path, query = ""] = url.split("?");
  const lines = signed.map((name) => `${name}:${headers[name]}\n`).join("");
  const canonical = ["POST", path.split("/").map(encodeURIComponent).join("/"), query, lines, names, sha256(body)];
  const message = ["AWS4-HMAC-SHA256", headers["x-amz-date"], scope, sha256(canonical.join("\n"))].join("\n");
  const key = scope.split("/").reduce(hmac, `AWS4${secrets[id]}`);
  return hmac(key, message).toString("hex") === signature ? id : undefined;
}

/** One message of AWS's binary event stream. */
export function awsEvent(headers, payload) {
  const word = (number) => Buffer.from(number.toString(16).padStart(8, "0"), "hex");
  const head = Buffer.concat(
    Object.entries(headers).map(([name, value]) =>
      Buffer.from([name.length, ...Buffer.from(name), 7, 0, value.length, ...Buffer.from(value)]),
    ),
  );
  const body = Buffer.from(JSON.stringify(payload));
  const prelude = Buffer.concat([word(16 + head.length + body.length), word(head.length)]);
  const message = Buffer.concat([prelude, word(crc32(prelude)), head, body]);
  return Buffer.concat([message, word(crc32(message))]);
}

const BEDROCK = /^\/model\/([^/]+)\/invoke-with-response-stream$/;
const VERTEX = /^\/v1\/projects\/[^/]+\/locations\/[^/]+\/publishers\/anthropic\/models\/([^/]+):streamRawPredict$/;

/**
 * A stand-in for the three platforms, in front of a model server. `intercept({ url, headers, body })` may answer a
 * request itself, with `{ status, headers?, body }`. Any other request goes on to the model server, in its API's form.
 */
export async function startPlatform(modelServer, intercept = () => undefined) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    if (incoming.method !== "POST") return response.writeHead(404).end();
    const request = { url: incoming.url, headers: incoming.headers, body: await text(incoming) };
    requests.push(request);
    const { status, headers, body } = intercept(request) ?? (await pass(request));
    response.writeHead(status, { "content-type": "application/json", ...headers });
    response.end(typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  });

  async function pass(request) {
    const [path] = request.url.split("?");
    const model = (BEDROCK.exec(path) ?? VERTEX.exec(path))?.[1];
    const { anthropic_version: version, ...fields } = JSON.parse(request.body);
    if (model && (!version || fields.model))
      return { status: 400, body: { message: "The body is not the platform's." } };
    const body = JSON.stringify(model ? { ...fields, model: decodeURIComponent(model), stream: true } : fields);
    const api = model ? "messages" : /(messages|responses|chat\/completions)$/.exec(path)?.[0];
    const answer = await fetch(`${modelServer.url}/v1/${api}`, { method: "POST", body });
    const events = await answer.text();
    if (!answer.ok) return { status: answer.status, body: events };
    if (!BEDROCK.test(path)) return { status: 200, headers: { "content-type": "text/event-stream" }, body: events };
    const chunks = Array.from(events.matchAll(/^data: (.*)$/gm), ([, data]) =>
      awsEvent({ ":message-type": "event", ":event-type": "chunk" }, { bytes: Buffer.from(data).toString("base64") }),
    );
    return {
      status: 200,
      headers: { "content-type": "application/vnd.amazon.eventstream" },
      body: Buffer.concat(chunks),
    };
  }

  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

/** Google's credentials for workload identity, whose token comes from the stand-in. */
export const externalAccount = (url, subjectFile) => ({
  type: "external_account",
  audience: "//iam.googleapis.com/projects/1/locations/global/workloadIdentityPools/pool/providers/test",
  subject_token_type: "urn:ietf:params:oauth:token-type:jwt",
  token_url: `${url}/token`,
  credential_source: { file: subjectFile },
});
