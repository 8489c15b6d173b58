import { expect, type Page } from "@playwright/test";
import { AWAY, button, CRONIQFILE, forgive, signIn, test } from "./fixtures";
import { PASSWORD, type Product } from "./product";

const REFUSED = /status of 4\d\d/;

/** Answers as a server does whose store is down, until the returned function is called. */
async function withStoreDown(page: Page, routes: string) {
  const json = { error: "unavailable", message: "the store is not available; try again" };
  await page.route(routes, (route) => route.fulfill({ status: 503, json }));
  return () => page.unroute(routes);
}

async function newUser(product: Product, username: string, role: string) {
  return ((await product.post("/v1/users", { username, password: PASSWORD, role })) as { user_id: string }).user_id;
}

test("From and To go by the Due column, in whole minutes of the chosen zone", async ({ page, product }) => {
  await product.post("/v1/jobs", { job_key: "due:later" });
  await product.post("/v1/trigger", { job_key: "due:later", run_at: "2099-07-01T07:44:40Z" });
  await signIn(page, "/executions");
  const from = page.getByLabel("From", { exact: true });
  const to = page.getByLabel("To", { exact: true });
  const rows = page.getByRole("table").getByRole("link");

  await from.fill("2099-07-01T09:44");
  await to.fill("2099-07-01T09:44");
  await expect(page).toHaveURL(/until=2099/);
  await expect(rows).toHaveText(["due:later"]);

  await page.getByLabel("Times in").focus();
  await page.getByLabel("Times in").selectOption("UTC");
  await expect(to).toHaveValue("2099-07-01T07:44");
  await page.reload();
  await expect(page.getByRole("row", { name: "due:later" })).toContainText("07:44");

  await to.fill("2099-07-01T07:43");
  await page.getByRole("link", { name: "Show all executions" }).click();
  await expect(from).toHaveValue("");
  await expect(to).toHaveValue("");
});

test("a calendar asks for its zone, and warns of one that costs a job its Mondays", async ({ page, product }) => {
  await signIn(page, "/calendars?name=west-coast");
  await button(page, "New calendar").click();
  await expect(page.getByLabel("Time zone")).toHaveValue("");
  await page.getByLabel("Name").fill("west-coast");
  await page.getByLabel("Time zone").fill("America/Los_Angeles");
  await button(page, "Save").click();
  await expect(page.getByRole("link", { name: "west-coast" })).toBeVisible();

  await product.post("/v1/jobs", { job_key: "tokyo:open" });
  const schedule = { cron_expression: "0 9 * * 1-5", timezone: "Asia/Tokyo", calendar: "west-coast" };
  await product.post("/v1/schedules", { job_key: "tokyo:open", ...schedule });
  await page.reload();
  await expect(page.getByText(/tokyo:open: calendar west-coast goes by America\/Los_Angeles/)).toBeVisible();
});

test("Why and Backfill show one zone, and offer buttons and only what can be done", async ({ page, product }) => {
  await product.post("/v1/jobs/register", { job_key: "why:first", schedule: "0 9 * * *", timezone: "Asia/Tokyo" });
  await product.post("/v1/jobs/register", { job_key: "why:step", schedule: "after why:first" });
  await product.post("/v1/jobs", { job_key: "why:outside", external_grace: "5m" });
  await product.post("/v1/jobs/why:first/deactivate", {});
  await signIn(page, "/jobs/why:first/why");
  const main = page.getByRole("main");

  await button(page, "Resume why:first").click();
  await expect(button(page, "Run why:first")).toBeVisible();
  await main.getByLabel("Times in").selectOption("Asia/Tokyo");
  await expect(main).toContainText(/it first fires at [^.]*09:00/);
  await expect(main).not.toContainText(/croniq |\dT\d/);

  await page.goto("/jobs/why:outside/backfill");
  await expect(page.getByText("This job runs elsewhere")).toBeVisible();
  await page.goto("/jobs/why:step/backfill");
  await page.getByRole("link", { name: "Backfill why:first" }).click();
  // The server would refuse a year whose history is gone, unless it is forced.
  await page.getByLabel("Also slots that succeeded").check();
  await page.getByLabel("From", { exact: true }).fill("2020-03-02T09:00");
  await page.getByLabel("To", { exact: true }).fill("2020-03-02T09:00");
  await main.getByLabel("Times in").selectOption("UTC");
  await expect(page.getByLabel("From", { exact: true })).toHaveValue("2020-03-02T00:00");
  await button(page, "Preview").click();
  await expect(page.getByRole("dialog")).toContainText(/Run 1 slot of why:first\?Times in UTCMar 2, 2020, 00:00/);
});

test("a page that is first opened while the server is away opens by itself", async ({ page, consoleErrors }) => {
  await signIn(page, "/jobs");
  await expect(page.getByRole("heading", { name: "Jobs", exact: true })).toBeVisible();
  await page.route("**", (route) => route.abort("connectionrefused"));
  await page.getByRole("link", { name: "Runners", exact: true }).click();
  await expect(page.getByText("The page opens as soon as it answers.")).toBeVisible();
  await page.unroute("**");
  await expect(page.getByRole("heading", { name: "Runners" })).toBeVisible();
  forgive(consoleErrors, AWAY);
  forgive(consoleErrors, /Failed to fetch dynamically|Unable to preload/);
});

test("a change of role reaches an open page", async ({ page, product, consoleErrors }) => {
  const id = await newUser(product, "riser", "viewer");
  await page.clock.install();
  await signIn(page, "/jobs", "riser");
  await expect(page.getByRole("link", { name: "file:report" })).toBeVisible();
  for (const [role, count] of [
    ["admin", 1],
    ["viewer", 0],
  ] as const) {
    await product.call("PATCH", `/v1/users/${id}`, { role });
    await expect(async () => {
      await page.clock.fastForward(10_000);
      await expect(page.getByRole("link", { name: "New job" })).toHaveCount(count, { timeout: 500 });
    }).toPass();
    await expect(page.getByRole("link", { name: "Admin", exact: true })).toHaveCount(count);
  }
  forgive(consoleErrors, REFUSED);
});

test("with the store down, nothing is called empty, and signing out works", async ({
  page,
  product,
  consoleErrors,
}) => {
  await newUser(product, "leaver", "operator");
  const mutesBack = await withStoreDown(page, "**/v1/alerts/mutes");
  await signIn(page, "/alerts/rules", "leaver");
  const mutes = page.locator("section", { has: page.getByRole("heading", { name: "Mutes" }) });
  await expect(mutes).toContainText("The store is not available");
  await expect(mutes).not.toContainText("None");
  await mutesBack();

  const logoutBack = await withStoreDown(page, "**/v1/auth/logout");
  await button(page, "Sign out").click();
  await page.getByText("You are signed out here.").waitFor();
  await page.reload();
  await page.getByText("You are signed out here.").waitFor();
  const ended = page.waitForResponse((response) => response.url().endsWith("/logout") && response.ok());
  await logoutBack();
  await expect(page.getByText("You are signed out here.")).toBeHidden();
  await ended;
  expect(await page.context().cookies()).toEqual([]);
  forgive(consoleErrors, AWAY);
});

test("a viewer sees a job's mute and planned maintenance, and hears of a changed password", async ({
  page,
  product,
  consoleErrors,
}) => {
  await newUser(product, "watcher", "viewer");
  const inHours = (hours: number) => new Date(Date.now() + hours * 3_600_000).toISOString();
  await product.post("/v1/jobs", { job_key: "hush:job" });
  await product.post("/v1/alerts/mutes", { job_key: "none:*, hush:*", until: inHours(1), note: "new disks" });
  await product.call("PUT", "/v1/maintenance", { window_start: inHours(5), window_end: inHours(6), note: "upgrade" });
  try {
    await signIn(page, "/jobs?search=hush", "watcher");
    await expect(page.getByText(/Maintenance is planned.* until .*: upgrade/)).toBeVisible();
  } finally {
    await product.call("PUT", "/v1/maintenance", { manual_active: false });
  }
  await expect(page.getByRole("row", { name: "hush:job" })).toContainText("Muted");
  await page.getByRole("link", { name: "hush:job" }).click();
  await expect(page.getByText(/has muted its alerts until .*new disks/)).toBeVisible();

  await page.getByRole("link", { name: "watcher", exact: true }).click();
  await page.getByLabel("Current password").fill(PASSWORD);
  await page.getByLabel("New password", { exact: true }).fill("another long phrase");
  await page.getByLabel("New password again").fill("another long phrase");
  await button(page, "Change password").click();
  await expect(page.getByText("Your password is changed.")).toBeVisible();
  forgive(consoleErrors, REFUSED);
});

test("a refusal has all of a file's errors, and a form's own words", async ({ page, product, consoleErrors }) => {
  await signIn(page, "/admin");
  product.write("Croniqfile", "job a:one { timeout soon }\njob a:two { evry day }\n");
  try {
    await button(page, "Reload…").click();
    await expect(page.getByRole("alert")).toContainText(/Croniqfile:1:.*Croniqfile:2:/s);
  } finally {
    product.write("Croniqfile", CRONIQFILE);
  }

  await button(page, "Set…").click();
  await page.getByLabel("From", { exact: true }).fill("2099-01-02T00:00");
  await page.getByLabel("Until", { exact: true }).fill("2099-01-01T00:00");
  await button(page, "Set maintenance").click();
  await expect(page.getByRole("dialog")).toContainText(/Until must .*“From”/);

  await page.goto("/account");
  await button(page, "New token").click();
  await expect(page.getByLabel("Days until it expires")).toHaveAttribute("max", "3650");
  forgive(consoleErrors, REFUSED);
});

test("red figures, errors and result marks lead to what failed", async ({ page, product }) => {
  const job_key = "red:job";
  await product.post("/v1/jobs", { job_key, max_retries: 0 });
  await product.post("/v1/trigger", { job_key });
  const reply = await product.post("/v1/work/poll", { runner_id: "red", job_keys: [job_key] });
  const [{ execution_id }] = (reply as { work: [{ execution_id: string }] }).work;
  await product.post("/v1/work/ack", { runner_id: "red", execution_id, status: "failure", error: "out of red ink" });

  await signIn(page, "/");
  await page.getByTitle("Failed in 24 h").click();
  await page
    .getByRole("table", { name: "Executions", exact: true })
    .getByRole("link", { name: "out of red ink" })
    .click();
  await expect(page).toHaveURL(new RegExp(execution_id));

  await page.goto("/jobs?search=red:job");
  await page.getByRole("link", { name: /^(Dead|Failed) ·/ }).click();
  await expect(page).toHaveURL(new RegExp(execution_id));
});
