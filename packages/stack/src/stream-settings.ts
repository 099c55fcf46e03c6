import { JOURNAL_STREAMS_MAX, UsageError } from "@errand/protocol";

const REPLICAS_MAX = 5;

function countIn(env: NodeJS.ProcessEnv, name: string, most: number): number | undefined {
  const written = env[name];
  if (!written) return undefined;
  if (!/^[1-9]\d*$/.test(written) || Number(written) > most)
    throw new UsageError(`${name} is "${written}". Give a number from 1 to ${most}.`);
  return Number(written);
}

export const replicasIn = (env: NodeJS.ProcessEnv): number | undefined => countIn(env, "ERRAND_REPLICAS", REPLICAS_MAX);

export const journalStreamsIn = (env: NodeJS.ProcessEnv): number | undefined =>
  countIn(env, "ERRAND_JOURNAL_STREAMS", JOURNAL_STREAMS_MAX);
