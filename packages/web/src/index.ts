export { checkUrl, FetchError, type FetchRules } from "./addresses.ts";
export { fetchPage } from "./page.ts";
