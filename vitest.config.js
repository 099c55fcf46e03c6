import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{packages,services}/*/src/**/*.test.ts", "test/**/*.test.ts"],
    globalSetup: "test/support/setup.ts",
    // These only end a hang. No test measures time.
    testTimeout: 120_000,
    hookTimeout: 180_000,
    maxWorkers: 3,
    execArgv: ["--disable-warning=ExperimentalWarning"],
  },
});
