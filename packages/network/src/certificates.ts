import { readFileSync } from "node:fs";
import tls, { type SecureContext } from "node:tls";
import { CERTIFICATE_VARIABLES, type Network } from "./variables.ts";

export const TRUST_ADVICE = "If its certificate is your company's own, name the CA's file in NODE_EXTRA_CA_CERTS.";

/** Making a context takes longer than a handshake, so the last context is kept. */
let last: { added: string; context: SecureContext } | undefined;

/**
 * The certificate authorities of Node, of the system, and in the network's files. Node itself reads such a file only as
 * it starts.
 */
export function authoritiesOf(network: Network): string[] {
  const known = (["default", "system"] as const).flatMap((kind) => tls.getCACertificates?.(kind) ?? []);
  return [...new Set([...tls.rootCertificates, ...known, ...filesOf(network)])];
}

/** Trusts the authorities of this network. */
export function secureContextOf(network: Network): SecureContext {
  const added = filesOf(network).join("\n");
  if (last?.added !== added) last = { added, context: tls.createSecureContext({ ca: authoritiesOf(network) }) };
  return last.context;
}

const filesOf = (network: Network): string[] => CERTIFICATE_VARIABLES.flatMap((name) => read(network[name]));

/** Like Node, this goes on without a file that cannot be read, since most servers do not need it. */
function read(path: string | undefined): string[] {
  try {
    return path ? [readFileSync(path, "utf8")] : [];
  } catch {
    return [];
  }
}

/** Whether an error's code says that no trusted authority signed a server's certificate. */
export const distrusts = (code: string): boolean => /SELF_SIGNED|^UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)/.test(code);
