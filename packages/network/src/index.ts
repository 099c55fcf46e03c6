export { authoritiesOf, distrusts, secureContextOf, TRUST_ADVICE } from "./certificates.ts";
export { dispatcherFor, explainFetchFailure, fetchWith, routeGlobalFetch } from "./fetch.ts";
export { ProxyError, type ProxyServer, proxyFor, proxySecrets } from "./proxy.ts";
export { CERTIFICATE_VARIABLES, type Network, networkOf, PROXY_VARIABLES, withNetwork } from "./variables.ts";
