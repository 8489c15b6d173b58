import { expect, type Page } from "@playwright/test";
import { button, expectAccessible, forgive, signIn, test } from "./fixtures";
import type { Product } from "./product";

/** Plays a runner: takes what waits of these jobs, all at once, and ends it. Answers the keys. */
async function work(product: Product, team: string, failing?: string) {
  const runner_id = `${team}-host`;
  const { work } = await product.post("/v1/work/poll", {
    runner_id,
    job_keys: [`${team}:*`],
    max_inflight: 4,
    wait_ms: 5000,
  });
  for (const { execution_id, job_key } of work) {
    const result = job_key === failing ? { status: "failure", error: "disk full" } : { status: "success" };
    await product.post("/v1/work/ack", { runner_id, execution_id, duration_ms: 5, ...result });
  }
  return work.map(({ job_key }: { job_key: string }) => job_key).sort();
}

async function expectFitsAPhone(page: Page) {
  await page.setViewportSize({ width: 375, height: 720 });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
}

test("the timeline shows runs, fires to come and a pile on one host, and leads to a run by keyboard @long", async ({
  page,
  product,
}) => {
  for (const job_key of ["pile:backup", "pile:report"]) {
    await product.post("/v1/jobs/register", { job_key, schedule: "every day at 02:00", max_retries: 1 });
    await product.post("/v1/trigger", { job_key });
  }
  await work(product, "pile", "pile:report");

  await signIn(page, "/?search=pile:");
  const grid = page.getByRole("grid");
  await expect(grid.getByRole("link", { name: /^pile:backup: succeeded/ })).toBeVisible();
  await page.getByRole("link", { name: "Open the timeline" }).click();
  await expect(page.getByRole("heading", { name: "Timeline", level: 1 })).toBeVisible();
  await page.getByRole("link", { name: "30 d" }).click();
  await grid
    .getByRole("link", { name: /^pile:backup: to come/ })
    .nth(3)
    .click();
  await expect(page.getByRole("heading", { name: "pile:backup" })).toBeVisible();
  await page.goBack();

  await page.getByRole("link", { name: "By runner" }).click();
  await expect(grid.getByRole("row", { name: "pile-host" })).toBeVisible();
  await page.getByRole("link", { name: "1 h" }).click();
  await page.reload();
  await expect(grid.getByRole("row", { name: "pile-host" })).toContainText("2 at once");
  await expectAccessible(page);

  await page.getByRole("link", { name: "By job" }).click();
  await expect(grid.getByRole("rowheader")).toHaveText(["pile:backup", "pile:report"]);
  await expectFitsAPhone(page);
  await grid.focus();
  for (const key of ["ArrowDown", "ArrowRight", "ArrowDown"]) {
    await page.keyboard.press(key);
  }
  await expect(grid.getByRole("link", { name: /^pile:report: failed/ })).toBeFocused();
  for (const [key, span] of [
    ["-", /span=6h/],
    ["+", /span=1h/],
  ] as const) {
    await page.keyboard.press(key);
    await expect(page).toHaveURL(span);
    await expect(grid.getByRole("link", { name: /^pile:report: failed/ })).toBeFocused();
  }
  await page.keyboard.press("Enter");
  await expect(page.getByRole("main")).toContainText("disk full");

  await page.setViewportSize({ width: 1280, height: 720 });
  const job_key = "pile:often";
  await product.post("/v1/jobs", { job_key });
  const run = () => product.post("/v1/trigger", { job_key }).then(() => work(product, "pile"));
  await run();
  await run();
  await product.post("/v1/schedules", { job_key, cron_expression: "0 * * * *" });
  await product.post("/v1/runners/pile-host/drain", {});
  await product.post("/v1/trigger", { job_key });
  await page.goto("/timeline?search=pile:often&span=30d");
  await expect(grid.getByRole("link", { name: /waiting since/ })).toBeVisible();
  await grid.getByRole("link", { name: /^pile:often: 2 runs,/ }).click();
  await expect(page.getByRole("table", { name: "Executions" }).getByRole("row", { name: job_key })).toHaveCount(2);
  await page.goto("/timeline?search=pile:&rows=runners");
  await expect(grid.getByRole("row", { name: "pile-host" })).toContainText("Drained");
});

test("a chain shows each round, and runs again from the step that failed @long", async ({
  page,
  product,
  consoleErrors,
}) => {
  await product.post("/v1/jobs", { job_key: "flow:start", max_retries: 1 });
  const steps = { "flow:right": "flow:start", "flow:left": "flow:start", "flow:end": "flow:left flow:right" };
  for (const [job_key, after] of Object.entries(steps)) {
    await product.post("/v1/jobs/register", { job_key, schedule: `after ${after}`, max_retries: 1 });
  }
  await product.post("/v1/jobs/register", { job_key: "flow:alarm", schedule: "after flow:end { on failure }" });
  await product.post("/v1/trigger", { job_key: "flow:start" });
  await work(product, "flow");
  await work(product, "flow", "flow:left");
  await product.post("/v1/trigger", { job_key: "flow:start" });
  for (let rank = 0; rank < 3; rank++) {
    await work(product, "flow");
  }

  await signIn(page, "/jobs/flow:end/chain");
  const graph = page.getByRole("list", { name: "Steps, in running order" });
  const step = (name: string) => graph.getByRole("listitem", { name });
  await expect(graph.locator(".name")).toHaveText(["flow:start", "flow:left", "flow:right", "flow:end", "flow:alarm"]);
  await expect(step("flow:end")).toContainText("Succeeded");
  await page.getByLabel("Round", { exact: true }).selectOption({ index: 2 });
  await expect(step("flow:left")).toContainText("disk full");
  await expect(step("flow:end")).toContainText("It needs flow:left, which failed.");
  await expectAccessible(page);

  await step("flow:right").getByRole("button", { name: "Run again from here" }).click();
  await expect(page.getByRole("list", { name: "Will not run" })).toContainText("flow:end It needs flow:left");
  await button(page, "Close").click();
  await expectFitsAPhone(page);
  const tabs = page.getByRole("navigation", { name: "Job" });
  await tabs.evaluate((bar) => bar.scrollIntoView({ block: "center" }));
  await expect(tabs.getByRole("link", { name: "Chain" })).toBeInViewport({ ratio: 0.95 });
  const again = step("flow:left").getByRole("button", { name: "Run again from here" });
  await again.click();
  await expect(page.getByRole("list", { name: "Only on a failure" })).toContainText("flow:alarm");
  await expect(page.getByRole("list", { name: "Will run" }).getByRole("listitem")).toHaveText([
    "flow:left",
    "flow:end",
  ]);
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("button", { name: "Run" }).click();
  await expect(step("flow:end")).toContainText("Waiting");
  await expect(again).toBeFocused();

  await step("flow:start").getByRole("button", { name: "Run again from here" }).click();
  await expect(dialog).toContainText("'flow:left' has not started its run");
  expect([await work(product, "flow"), await work(product, "flow")]).toEqual([["flow:left"], ["flow:end"]]);
  await dialog.getByRole("button", { name: "Run" }).click();
  await work(product, "flow", "flow:start");
  await expect(step("flow:start")).toContainText("disk full");
  await expect(step("flow:end")).toContainText("Not run again");
  forgive(consoleErrors, /status of 409/);
});
