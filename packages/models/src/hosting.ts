// Where a model on a cloud platform is, and which variables its credentials come from. This loads no SDK.
import { resolve } from "node:path";
import type { Model, ModelEntry, Platform } from "@errand/protocol";
import { mistake, type Reference } from "./references.ts";

type Hosting = Pick<Model, "platform" | "region" | "project" | "baseUrl">;
type Setting = "region" | "project" | "baseUrl";

/** The variables that each platform's SDK reads as it looks for credentials. */
const CREDENTIAL_VARIABLES: Record<Platform, RegExp> = {
  bedrock: /^AWS_(?!(DEFAULT_)?(REGION|OUTPUT)$|PAGER$)/,
  vertex: /^(GOOGLE_(APPLICATION|CLOUD_QUOTA|EXTERNAL)_|CLOUDSDK_CONFIG$|GCE_METADATA_|METADATA_SERVER_DETECTION$)/,
  azure: /^(AZURE_(?!OPENAI_ENDPOINT$)|IDENTITY_|MSI_|IMDS_ENDPOINT$|ANTHROPIC_FOUNDRY_API_KEY$)/,
};
const PATH_VARIABLE = /_(FILE|PATH|DIR)$|^(GOOGLE_APPLICATION_CREDENTIALS|CLOUDSDK_CONFIG)$/;
const SECRET_VARIABLE = /(SECRET|PASSWORD|_KEY|_TOKEN|_BEDROCK|_HEADER)$/;

const REQUIRED: Record<Platform, Setting[]> = {
  bedrock: ["region"],
  vertex: ["region", "project"],
  azure: ["baseUrl"],
};

/** The usual variables for what an entry leaves out. On Azure, the address depends on the API. */
const SETTING_VARIABLES: Record<Platform | "foundry", Partial<Record<Setting, string[]>>> = {
  bedrock: { region: ["AWS_REGION", "AWS_DEFAULT_REGION"], baseUrl: ["ANTHROPIC_BEDROCK_BASE_URL"] },
  vertex: {
    region: ["CLOUD_ML_REGION", "GOOGLE_CLOUD_LOCATION"],
    project: ["ANTHROPIC_VERTEX_PROJECT_ID", "GOOGLE_CLOUD_PROJECT"],
    baseUrl: ["ANTHROPIC_VERTEX_BASE_URL"],
  },
  azure: { baseUrl: ["AZURE_OPENAI_ENDPOINT"] },
  foundry: { baseUrl: ["ANTHROPIC_FOUNDRY_BASE_URL"] },
};

export const PLATFORM_SETTING_VARIABLES = Object.values(SETTING_VARIABLES).flatMap((one) => Object.values(one).flat());

export function settingVariablesOf({ platform, provider }: ModelEntry): Partial<Record<Setting, string[]>> {
  if (!platform) return {};
  if (platform === "azure") return SETTING_VARIABLES[provider === "anthropic" ? "foundry" : "azure"];
  return { ...SETTING_VARIABLES[platform], ...(provider !== "anthropic" && { baseUrl: [] }) };
}

/** The platform's variables that are set. Paths are absolute, so they mean the same in any folder. */
export function credentialsIn(env: NodeJS.ProcessEnv, platform: Platform, cwd = ""): Record<string, string> {
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) =>
      value?.trim() && CREDENTIAL_VARIABLES[platform].test(name)
        ? [[name, PATH_VARIABLE.test(name) && !value.startsWith("~") ? resolve(cwd, value) : value.trim()]]
        : [],
    ),
  );
}

export const secretsAmong = (credentials: Record<string, string>): [string, string][] =>
  Object.entries(credentials).filter(([name]) => SECRET_VARIABLE.test(name));

/** A platform's own kind of key, which is used in place of other credentials if it is set. */
export function platformKeyEnv({ platform, provider }: Model): string | undefined {
  if (platform === "azure") return provider === "anthropic" ? "ANTHROPIC_FOUNDRY_API_KEY" : "AZURE_OPENAI_API_KEY";
  return platform === "bedrock" ? "AWS_BEARER_TOKEN_BEDROCK" : undefined;
}

export function hostingOf(entry: ModelEntry, source: Reference): Hosting {
  const { platform, provider, region, project, baseUrl } = entry;
  const needed: Setting[] = platform ? REQUIRED[platform] : [];
  if (region && !needed.includes("region"))
    throw mistake(source, "region is for the platforms bedrock and vertex. Remove it, or set platform.");
  if (project && !needed.includes("project"))
    throw mistake(source, "project is for the platform vertex. Remove it, or set platform.");
  if (!platform) return baseUrl ? { baseUrl } : {};
  if (platform === "vertex" && provider === "openai")
    throw mistake(
      source,
      "Vertex has no Responses API. Use anthropic for Claude, and openai-compatible for other models.",
    );
  const missing = needed.find((setting) => !entry[setting]);
  if (missing) {
    const variable = settingVariablesOf(entry)[missing]?.[0];
    throw mistake(
      source,
      `A model on ${platform} needs a ${missing}. Add it to the model's entry, or set ${variable}.`,
    );
  }
  const url = new URL(baseUrl ?? usualOrigin(entry));
  const path = url.pathname.replace(/\/+$/, "");
  const isBare = path === "" || (platform === "azure" && path === "/openai");
  return {
    platform,
    ...(region && { region }),
    ...(project && { project }),
    baseUrl: url.origin + (isBare ? usualPath(entry) : path),
  };
}

function usualOrigin({ platform, region = "" }: ModelEntry): string {
  if (platform === "bedrock") return `https://bedrock-runtime.${region}.amazonaws.com`;
  if (region === "global") return "https://aiplatform.googleapis.com";
  return region.includes("-")
    ? `https://${region}-aiplatform.googleapis.com`
    : `https://aiplatform.${region}.rep.googleapis.com`;
}

function usualPath({ platform, provider, model, region, project, query }: ModelEntry): string {
  if (provider === "anthropic") return { bedrock: "", vertex: "/v1", azure: "/anthropic" }[platform ?? "bedrock"];
  if (platform === "vertex") return `/v1/projects/${project}/locations/${region}/endpoints/openapi`;
  // A dated version asks for Azure's older API, which has an address for each deployment.
  if (platform === "azure" && /^\d/.test(query?.["api-version"] ?? ""))
    return provider === "openai" ? "/openai" : `/openai/deployments/${encodeURIComponent(model)}`;
  return "/openai/v1";
}
