import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { button, CRONIQFILE, expectAccessible, forgive, signIn, test } from "./fixtures";

test("a new job streams its log, fails, and succeeds when its dead letter is replayed", async ({
  page,
  product,
  consoleErrors,
}) => {
  const markup = "<img src=x onerror=alert(1)>";
  await signIn(page, "/jobs");
  await page.getByRole("link", { name: "New job" }).click();
  await page.getByLabel("Key").fill("shop:export");
  await page.getByLabel("Description").fill(markup);
  await page
    .getByLabel("Command")
    .fill(
      `cd '${product.folder}'; printf '\\033[32mfirst\\033[0m ${markup}\\n'; ` +
        "for i in $(seq 600); do [ -e go ] && break; sleep 0.1; done; echo second; [ -e mended ]",
    );
  await expect(page.getByLabel("Attempts")).toHaveAttribute("placeholder", "1");
  await expect(page.getByLabel("Timeout")).toHaveAttribute("placeholder", "none");
  await page.getByLabel("Schedule").fill("every blursday");
  await expect(page.getByLabel("Schedule")).toHaveAccessibleDescription(/blursday/);
  forgive(consoleErrors, /status of 400/);
  await page.getByLabel("Schedule").fill("30 4 29 2 *");
  await expect(page.getByRole("region", { name: "Next fires" })).toContainText(/Feb 29.*04:30/);
  await page.getByText("More settings").click();
  await page.getByLabel("Operator hint").fill("Mend it first");
  await expectAccessible(page);
  await button(page, "Create job").click();

  await expect(page.getByRole("heading", { name: "shop:export" })).toBeVisible();
  await expect(page.getByText(markup)).toBeVisible();
  await button(page, "Run").click();
  await page.getByLabel("Parameters: name 1").fill("month");
  await page.getByLabel("Parameters: value 1").fill("2031-01");
  await page.getByRole("dialog").getByRole("button", { name: "Run" }).click();

  const output = page.getByRole("group", { name: "Output" });
  await expect(output).toContainText(`first ${markup}`);
  await expect(output.getByText("first")).toHaveAttribute("style", /ansi-green/);
  await expect(page.getByText("Running", { exact: true })).toBeVisible();
  await expect(page.getByText("month = 2031-01")).toBeVisible();
  product.write("go", "");
  await expect(output).toContainText("second");
  await expect(page.getByText("Dead", { exact: true })).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("link", { name: "Overview" }).click();
  await expect(page.getByRole("listitem").filter({ hasText: "shop:export" })).toContainText("Failing");
  await expectAccessible(page);
  await page.getByRole("link", { name: "1 dead letter" }).click();
  await page.getByRole("table", { name: "Dead letters" }).getByRole("link", { name: "shop:export" }).click();
  await expect(page.getByText("Operator hint: Mend it first")).toBeVisible();
  await expectAccessible(page);
  product.write("mended", "");
  await button(page, "Replay").click();
  await page.getByRole("dialog").getByRole("button", { name: "Replay" }).click();
  await expect(page).toHaveURL(/\/executions\/[\w-]+$/);
  await page.getByRole("link", { name: "Executions", exact: true }).click();
  await expect(page.getByRole("row").filter({ hasText: "Replay" })).toContainText("Succeeded");

  await page.getByRole("link", { name: "Alerts" }).click();
  await expect(page.getByRole("row").filter({ hasText: "shop:export" }).first()).toContainText("Delivered");
  await page.getByRole("link", { name: "Rules and channels" }).click();
  await button(page, "Snooze").first().click();
  await page.getByRole("dialog").getByRole("button", { name: "Snooze" }).click();
  await expect(page.getByText("Snoozed")).toBeVisible();
});

test("a long log is drawn in part, searched in full and downloaded whole", async ({ page, product }) => {
  await product.post("/v1/jobs", { job_key: "log:long" });
  const { execution_id } = await product.post("/v1/trigger", { job_key: "log:long" });
  await product.post("/v1/work/poll", { runner_id: "by-hand", job_keys: ["log:long"] });
  for (let sent = 0; sent < 30_000; sent += 10_000) {
    const lines = Array.from({ length: 10_000 }, (_, index) => ({ message: `line ${sent + index + 1}` }));
    await product.post(`/v1/work/${execution_id}/events`, lines);
  }
  await signIn(page, `/executions/${execution_id}`);
  await product.post(`/v1/work/${execution_id}/events`, [{ progress: true, message: "50%" }]);
  const progress = page.getByRole("region", { name: "Log" }).getByLabel("Progress");
  await expect(progress).toHaveText("50%");
  await product.post(`/v1/work/${execution_id}/events`, [{ message: "100%" }]);
  await product.post("/v1/work/ack", { runner_id: "by-hand", execution_id, status: "success" });
  await expect(progress).toBeHidden();

  await expect(page.getByText("line 30000")).toBeInViewport();
  expect(await page.locator(".log-line").count()).toBeLessThan(100);
  await page.keyboard.press("/");
  await page.keyboard.type("LINE 777");
  await expect(page.getByText("11 of 30,001 lines")).toBeVisible();
  await expect(page).toHaveURL(/search=LINE\+777/);
  await page.getByRole("link", { name: "7770" }).click();
  await expect(page.getByText("line 7769")).toBeInViewport();

  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download the log").click()]);
  expect(readFileSync(await download.path(), "utf8").match(/line \d+/g)).toHaveLength(30000);
});

test("a job with an odd key is edited, and deleted only after a confirmation", async ({
  page,
  product,
  consoleErrors,
}) => {
  const key = "café:a/b 100%";
  await product.post("/v1/jobs", { job_key: key, timeout: "7m" });
  await signIn(page, "/jobs?search=café");
  await button(page, `More for ${key}`).click();
  await page.getByRole("menuitem", { name: "Edit" }).click();
  await page.getByLabel("Description").fill("Edited");
  await button(page, "Save").click();
  await page.getByRole("link", { name: "Definition" }).click();
  await page.reload();
  await expect(page.getByText("Edited")).toBeVisible();
  await expect(page.getByText("7m", { exact: true })).toBeVisible();

  await button(page, `More for ${key}`).click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await button(page, "Delete job").click();
  await expect(page.getByRole("link", { name: "file:report" })).toBeVisible();
  await expect(page.getByRole("link", { name: key })).toBeHidden();
  // Before it is left, the job's page may ask whether the job was renamed.
  forgive(consoleErrors, /status of 404/);
});

test("a job is renamed to a key that is free, and keeps its pause", async ({ page, product, consoleErrors }) => {
  await product.post("/v1/jobs", { job_key: "shop:before" });
  await product.post("/v1/jobs/shop:before/deactivate", { reason: "stocktaking" });
  await signIn(page, "/jobs/shop:before");
  await button(page, "More for shop:before").click();
  await page.getByRole("menuitem", { name: "Rename" }).click();
  await page.getByLabel("New key").fill("file:report");
  await button(page, "Rename").click();
  await expect(page.getByRole("dialog")).toContainText("a job 'file:report' already");
  await page.getByLabel("New key").fill("shop:after");
  await button(page, "Rename").click();
  await expect(page.getByRole("heading", { name: "shop:after" })).toBeVisible();
  await expect(page.getByRole("main")).toContainText("stocktaking");
  // The old page may ask once more before it is left.
  forgive(consoleErrors, /status of 40[49]/);
});

test("a handler that is given a command takes a command's defaults", async ({ page, product }) => {
  await product.post("/v1/jobs", { job_key: "shop:bill", timeout: "2h", max_retries: 3 });
  await signIn(page, "/jobs/shop:bill/edit");
  await expect(page.getByLabel("Attempts")).toHaveAttribute("placeholder", "3");
  await page.getByLabel("Command").fill("true");
  await expect(page.getByLabel("Attempts")).toHaveAttribute("placeholder", "1");
  await button(page, "Save").click();
  await page.getByRole("link", { name: "Definition" }).click();
  await expect(page.getByRole("main")).toContainText(/Timeout2h.*Attempts1.*Missed fireslatest/);
});

test("a command's limits are edited alone, and its other parts stay", async ({ page, product }) => {
  const command = { kind: "shell", command: "true", workdir: "/srv", umask: "027" };
  await product.post("/v1/jobs", { job_key: "shop:lean", command });
  await signIn(page, "/jobs/shop:lean/edit");
  await page.getByText("Secrets and limits").click();
  await page.getByLabel("Secrets file").fill("/etc/shop.env");
  await page.getByLabel("Memory limit").fill("2GiB");
  await page.getByLabel("Nice").fill("0");
  await page.getByLabel("Umask").fill("");
  await button(page, "Save").click();
  await page.getByRole("link", { name: "Definition" }).click();
  await expect(page.getByRole("main")).toContainText("Directory/srvSecrets file/etc/shop.envMemory limit2GiBNice0");
  await expect(page.getByText("Umask")).toBeHidden();
});

test("a reload shows its diff before it applies", async ({ page, product }) => {
  await signIn(page, "/admin");
  product.write("Croniqfile", `${CRONIQFILE}\njob file:added { every day at 03:00 }`);
  await button(page, "Reload…").click();
  await expect(page.getByRole("dialog")).toContainText("Addjob file:added");
  await expectAccessible(page);
  await button(page, "Reload").click();
  await expect(page.getByText("Reloaded: 1 added")).toBeVisible();
});

test("a job explains a time, and backfills after a preview", async ({ page, product }) => {
  await product.post("/v1/jobs", { job_key: "past:yearly", command: { kind: "shell", command: "true" } });
  await product.post("/v1/schedules", { job_key: "past:yearly", cron_expression: "0 12 1 1 *" });
  await signIn(page, "/jobs/past:yearly/why?at=2031-06-01T10:00:00Z");
  await expect(page.getByText("Not scheduled", { exact: true })).toBeVisible();

  await page.getByRole("link", { name: "Backfill" }).click();
  await page.getByLabel("From").fill("2020-01-01T00:00");
  await page.getByLabel("To", { exact: true }).fill("2022-06-01T00:00");
  await page.getByLabel("Also slots").check();
  await button(page, "Preview").click();
  await expect(page.getByRole("dialog")).toContainText("Run 3 slots");
  await button(page, "Start backfill").click();
  await expect(page.getByRole("table", { name: "Backfills" })).toContainText("3 of 3");
});
