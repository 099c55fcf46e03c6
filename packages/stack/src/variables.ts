import { type Bus, Catalog, Journal } from "@errand/bus";
import { CERTIFICATE_VARIABLES, type Network } from "@errand/network";
import { foldCommit, type Plan, summarize } from "@errand/protocol";
import { type Needs, siteVariable } from "./control.ts";

/** The variables that say where a run's effects go: the URL of its database, and the variables that its tools read. */
const valuesIn = ({ databases, sites }: Needs): [string, string][] => [
  ...Object.entries(databases),
  ...Object.entries(sites).flatMap(([path, env]) =>
    Object.entries(env).map(([name, value]): [string, string] => [siteVariable(path, name), value]),
  ),
];

/** Finds a variable among `keys` that the plan relies on. */
function usedAmong(keys: Set<string>, { output, configFile = "", variables = [] }: Plan): string | undefined {
  const urlEnv = output?.store?.urlEnv;
  return urlEnv && keys.has(urlEnv) ? urlEnv : variables.find((name) => keys.has(siteVariable(configFile, name)));
}

/** Most changes are to variables that no run reads, and the first message of a run's journal is enough to show that. */
async function reliesOn(bus: Bus, id: string, keys: Set<string>): Promise<string | undefined> {
  const journal = new Journal(bus, id);
  for await (const { commit, sequence } of journal.read()) {
    const name = usedAmong(keys, foldCommit(id, undefined, commit, sequence).plan);
    if (!name) return undefined;
    const { run } = await journal.load();
    return run && summarize(run, Date.now()).status === "running" ? name : undefined;
  }
  return undefined;
}

/** Finds a run that may be calling a model or a tool. */
async function anyRunning(bus: Bus): Promise<string | undefined> {
  for (const id of await new Catalog(bus).live()) {
    const { run } = await new Journal(bus, id).load();
    if (run && summarize(run, Date.now()).status === "running") return id;
  }
  return undefined;
}

const inUse = (run: string, name: string): string =>
  `Run ${run} is still using another value of ${name}, and a home has one at a time. ` +
  "Wait for that run, or give this command another ERRAND_HOME.";

/**
 * The stack has one value for each variable. This class keeps one command's value from serving another command's run.
 */
export class Variables {
  private readonly values = new Map<string, string>();
  /** The variables that have had two values, so that nobody can say which value a run was started with. */
  private readonly doubtful = new Set<string>();
  private readonly keys = new Set<string>();
  /** The proxies and certificates in force. Undefined until a command has given any. */
  network: Network | undefined;
  /** What `errand up` gave, which serves wherever a command sets nothing. */
  private standingNetwork: Network = {};

  /** The variables that a command need not set, because the stack has them. */
  get known(): string[] {
    return [...this.keys, ...this.values.keys()].filter((key) => !this.doubtful.has(key));
  }

  /** @returns a refusal, if a running run relies on a value that these needs would change */
  async admit(bus: Bus, needs: Needs, isStanding = false): Promise<string | undefined> {
    const given = valuesIn(needs);
    const changed = new Set(given.flatMap(([key, value]) => ((this.values.get(key) ?? value) === value ? [] : key)));
    for (const id of changed.size > 0 ? await new Catalog(bus).live() : []) {
      const name = await reliesOn(bus, id, changed);
      if (name) return inUse(id, name);
    }
    const refusal = needs.network && (await this.admitNetwork(bus, needs.network, isStanding));
    if (refusal) return refusal;
    for (const key of changed) this.doubtful.add(key);
    for (const [key, value] of given) this.values.set(key, value);
    for (const name of Object.keys(needs.keys)) this.keys.add(name);
    return undefined;
  }

  /**
   * A running run keeps its proxy and its certificates. If no run is running, the command's settings replace the old
   * settings.
   */
  private async admitNetwork(bus: Bus, given: Network, isStanding: boolean): Promise<string | undefined> {
    const wanted = { ...(isStanding ? {} : this.standingNetwork), ...given };
    const current = this.network ?? wanted;
    const differs = (name: string): boolean => (current[name] ?? "") !== (wanted[name] ?? "");
    const running = Object.keys({ ...current, ...wanted }).some(differs) && (await anyRunning(bus));
    // More trust takes nothing away from a run.
    const clash = Object.keys(given).find(
      (name) => differs(name) && (current[name] || !CERTIFICATE_VARIABLES.includes(name)),
    );
    if (running && clash) return inUse(running, clash);
    this.network = running ? { ...current, ...given } : wanted;
    if (isStanding) this.standingNetwork = given;
    return undefined;
  }
}
