import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

// The headless shell needs a fifth less processor time.
const chromium =
  process.env.CHROMIUM ?? execSync("command -v chromium-headless-shell || command -v chromium").toString().trim();

export default defineConfig({
  testDir: "test",
  outputDir: "../target/browser-test",
  reporter: "list",
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  // The same tests run on one server, or on a cluster behind nginx.
  projects: [{ name: process.env.CRONIQ_TEST_ON ?? "sqlite" }],
  use: {
    locale: "en-US",
    timezoneId: "Europe/Vienna",
    actionTimeout: 30_000,
    screenshot: "only-on-failure",
    // The name stands for a plain-HTTP host, where browsers withhold Web Locks. It leads to loopback.
    launchOptions: { executablePath: chromium, args: ["--host-resolver-rules=MAP plain.test 127.0.0.1"] },
  },
});
