import { filesOf, messageOf, refOf } from "@errand/protocol";
import { Sandbox } from "./sandbox.ts";

const PAGE = "<p>It works.</p>";
const SCRIPT = 'console.log(cheerio.load(fs.readFileSync("page.html", "utf8"))("p").text())';

/** Runs a script for real, and says whether bubblewrap confines it and, if not, why. */
export async function probeSandbox(): Promise<{ works: boolean; bubblewrap: boolean; detail: string }> {
  const sandbox = new Sandbox();
  try {
    const files = filesOf([["page.html", refOf(PAGE)]], async () => PAGE);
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
