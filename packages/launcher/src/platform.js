import { SetupError } from "./programs.js";

/** The systems, other than Windows, for which isolated-vm comes prebuilt. */
const WITH_SANDBOX = ["linux-x64", "linux-arm64", "darwin-arm64"];

/**
 * Refuses a system on which errand cannot run, and warns about a system that has no prebuilt sandbox.
 * @param {{ platform: string, arch: string }} system
 * @returns {void}
 */
export function checkPlatform({ platform, arch }) {
  if (platform === "win32") {
    throw new SetupError(
      "on Windows, errand needs WSL. Run `wsl --install`, then install Node and errand inside that Linux.",
    );
  }
  if (WITH_SANDBOX.includes(`${platform}-${arch}`)) return;
  const [system, fix] =
    platform === "darwin"
      ? ["an Intel Mac", "Run errand in a Linux container or, on Apple Silicon, with a Node for arm64."]
      : [`${platform} on ${arch}`, "Run errand on Linux, on x64 or arm64."];
  console.error(
    `errand: the sandbox (isolated-vm) is not prebuilt for ${system}. Unless it was compiled here, which ` +
      `\`errand doctor\` shows, models' code and script checks cannot run. ${fix}`,
  );
}
