import { localFiles, messageOf } from "@errand/protocol";
import { abilities } from "./native/abilities.ts";
import { Sandbox } from "./sandbox.ts";

const PAGE = "<p>It works.</p>";
const SCRIPT = 'console.log(cheerio.load(fs.readFileSync("page.html", "utf8"))("p").text())';

/** Runs a script for real, and says whether bubblewrap confines it and, if not, why. */
export async function probeSandbox(): Promise<{ works: boolean; bubblewrap: boolean; detail: string }> {
  const sandbox = new Sandbox();
  try {
    const files = localFiles([["page.html", PAGE]]);
    const { output, error } = await sandbox.run({ code: SCRIPT, files });
    if (output !== "It works.\n") throw new Error(`A trial script failed: ${error ?? `it printed ${output}`}`);
    const { confinement } = sandbox;
    if (confinement?.bubblewrap) {
      return { works: true, bubblewrap: true, detail: "JavaScript runs in an isolate, inside bubblewrap." };
    }
    const detail = `JavaScript runs in an isolate in its own process, without bubblewrap (${confinement?.why}).`;
    return { works: true, bubblewrap: false, detail };
  } catch (error) {
    return { works: false, bubblewrap: sandbox.confinement?.bubblewrap ?? false, detail: messageOf(error) };
  } finally {
    await sandbox.close();
  }
}

const TRIALS = {
  python: 'import bs4, platform; print(f"Python {platform.python_version()} with Beautiful Soup {bs4.__version__}")',
  bash: 'echo "bash $BASH_VERSION, with node $(node --version)"',
};

/** Runs Python or bash for real. Where it is not offered, `detail` says why, and how to get it. */
export async function probeLanguage(language: keyof typeof TRIALS): Promise<{ works: boolean; detail: string }> {
  const sandbox = new Sandbox();
  try {
    await sandbox.languages();
    const { python, lacks } = await abilities();
    if (lacks[language]) return { works: false, detail: `not offered. ${lacks[language]}` };
    const files = localFiles();
    const { output, error } = await sandbox.run({ code: TRIALS[language], language, files });
    if (error) throw new Error(`A trial script failed: ${error} ${output}`);
    return { works: true, detail: `${output.trim()}${language === "python" ? `, at ${python?.program}` : ""}` };
  } finally {
    await sandbox.close();
  }
}
