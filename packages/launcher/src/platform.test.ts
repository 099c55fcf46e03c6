import { expect, onTestFinished, test, vi } from "vitest";
import { checkPlatform } from "./platform.js";

test("Windows is sent to WSL", () => {
  expect(() => checkPlatform({ platform: "win32", arch: "x64" })).toThrow("needs WSL");
});

test("a system with no prebuilt sandbox is told so, and no other is", () => {
  const warn = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  for (const platform of ["linux", "darwin"]) for (const arch of ["x64", "arm64"]) checkPlatform({ platform, arch });
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/sandbox.*Intel Mac/)]]);
});
