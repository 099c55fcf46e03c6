import { clip, localFiles, messageOf } from "@errand/protocol";
import { JobFiles } from "../job-files.ts";
import { MEMORY_MB, START_MS } from "../limits.ts";
import { Programs } from "./programs.ts";
import { findPythons, type Python } from "./pythons.ts";

export interface Abilities {
  python?: Python;
  /** For each language that cannot run here: why, and how to get it. */
  lacks: { python?: string; bash?: string };
}

const GET_BUBBLEWRAP =
  "Python and bash need Linux, bubblewrap 0.8 or later and util-linux (apt install bubblewrap), and leave to make " +
  "user namespaces, which Docker's defaults and Ubuntu's AppArmor withhold.";
const GET_PYTHON =
  "Run `apt install python3-bs4`, or set ERRAND_PYTHON to the full path of a Python that has it, such as one from " +
  "conda-forge with beautifulsoup4.";
/** Finding the package takes a tenth of the time that importing it does. */
const HAS_SOUP = 'import importlib.util, sys; sys.exit(not importlib.util.find_spec("bs4"))';

let probed: Promise<Abilities> | undefined;

/** What this machine can run besides JavaScript. Each process finds this out once, by a real run. */
export function abilities(): Promise<Abilities> {
  probed ??= probe().catch((error: unknown) => {
    const why = `${clip(messageOf(error), 400).replace(/\.?$/, ".")} ${GET_BUBBLEWRAP}`;
    return { lacks: { python: why, bash: why } };
  });
  return probed;
}

async function probe(): Promise<Abilities> {
  const pythons = findPythons();
  const code = [
    // `timeout` forks, and gives 125 if it cannot.
    "prlimit --nproc=1 timeout 9 true 2>/dev/null",
    '[ $? = 125 ] || { echo "the limit on processes does not hold"; exit 1; }',
    ...pythons.map(({ program }, index) => `${quote(program)} -c '${HAS_SOUP}' 2>/dev/null && echo ${index} && exit`),
    "echo none",
  ].join("\n");
  const { status, output, error } = await new Programs().perform(
    { kind: "program", language: "bash", code, keep: false, files: [] },
    pythons,
    {
      files: new JobFiles(localFiles()),
      binds: [],
      timeMs: START_MS,
      memoryMb: MEMORY_MB,
      signal: new AbortController().signal,
    },
  );
  if (status !== 0) throw new Error(`A trial script failed: ${error ?? output.trim()}`);
  const python = pythons[Number.parseInt(output, 10)];
  if (python) return { python, lacks: {} };
  const named = process.env.ERRAND_PYTHON;
  const tried = pythons.map(({ program }) => program).join(", ") || "none was found";
  const why = named ? `ERRAND_PYTHON (${named}) is no Python with` : `No Python 3 (${tried}) has`;
  return { lacks: { python: `${why} Beautiful Soup. ${GET_PYTHON}` } };
}

const quote = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;
