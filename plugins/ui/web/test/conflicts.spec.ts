import { expect } from "@playwright/test";
import { button, expectAccessible, forgive, signIn, test } from "./fixtures";
import { PASSWORD } from "./product";

test("an edit that another overtook says so, keeps what was typed, and then sends only that", async ({
  page,
  product,
  consoleErrors,
}) => {
  const { user_id } = await product.post("/v1/users", {
    username: "overtaken",
    password: PASSWORD,
    role: "operator",
    job_keys: ["a:*"],
  });
  const path = `/v1/users/${user_id}`;
  await signIn(page, "/admin/users");
  await button(page, "More for overtaken").click();
  await page.getByRole("menuitem", { name: "Edit" }).click();
  await page.getByLabel("Email").fill("new@shop.example");
  await product.call("PATCH", path, { role: "viewer", job_keys: [] });

  await button(page, "Save").dblclick({ delay: 50 });
  await expect(page.getByRole("alert")).toContainText(
    /Somebody else has changed this.*Role now: viewer.*Only for these jobs now: any/,
  );
  await expect(page.getByLabel("Role")).toHaveValue("viewer");
  await expect(page.getByLabel("Email")).toHaveValue("new@shop.example");
  await expectAccessible(page);
  expect(await product.get(path)).toMatchObject({ role: "viewer", email: null });

  await button(page, "Save").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(await product.get(path)).toMatchObject({ role: "viewer", email: "new@shop.example" });
  forgive(consoleErrors, /status of 412/);
});

test("teams, clients and calendars keep what somebody else changed", async ({ page, product, consoleErrors }) => {
  await product.post("/v1/teams", { name: "overtaken", job_keys: ["overtaken:*"] });
  const { client_id } = await product.post("/v1/api-clients", { name: "overtaken", scopes: ["admin", "jobs:read"] });
  const { calendar_id } = await product.post("/v1/calendars", { name: "overtaken", rules: "exclude annual 01-01\n" });
  const edits = [
    {
      address: "/teams",
      edit: () => page.getByLabel("Its jobs").fill("two:*"),
      shows: () => expect(button(page, "Remove one:*")).toBeVisible(),
      method: "PATCH",
      path: "/v1/teams/overtaken",
      theirs: { job_keys: ["overtaken:*", "one:*"], grant: { env: ["SHOP_*"] } },
      both: { job_keys: ["overtaken:*", "one:*", "two:*"], grant: { env: ["SHOP_*"] } },
    },
    {
      address: "/admin/clients",
      edit: () => page.getByLabel("jobs:trigger").check(),
      shows: () => expect(page.getByLabel("admin", { exact: true })).not.toBeChecked(),
      method: "PUT",
      path: `/v1/api-clients/${client_id}`,
      theirs: { scopes: ["jobs:read"] },
      both: { scopes: ["jobs:read", "jobs:trigger"] },
    },
    {
      address: "/calendars",
      edit: () => page.getByLabel("Rules").fill("exclude annual 01-01\nexclude annual 12-25"),
      shows: () => expect(page.getByLabel("Rules")).toHaveValue("exclude annual 05-01\nexclude annual 12-25"),
      method: "PUT",
      path: `/v1/calendars/${calendar_id}`,
      theirs: { rules: "exclude annual 05-01" },
      both: { rules: "exclude annual 05-01\nexclude annual 12-25" },
    },
  ];
  await signIn(page, "/teams");
  for (const { address, edit, shows, method, path, theirs, both } of edits) {
    await page.goto(address);
    await button(page, "More for overtaken").click();
    await page.getByRole("menuitem", { name: "Edit" }).click();
    await edit();
    await product.call(method, path, theirs);
    await page
      .getByRole("dialog")
      .locator("form")
      .evaluate((form: HTMLFormElement) => form.requestSubmit());
    await expect(page.getByRole("alert")).toContainText("Somebody else has changed this");
    await expect(page.getByRole("alert")).toBeInViewport();
    await shows();
    const answer = page.waitForResponse((response) => response.request().method() === method);
    await button(page, "Save").click();
    expect(await (await answer).json()).toMatchObject(both);
  }
  await product.call("DELETE", "/v1/teams/overtaken");
  await product.call("DELETE", `/v1/calendars/${calendar_id}`);
  forgive(consoleErrors, /status of 412/);
});

test("a backfill asks again if its slots have changed since the question", async ({ page, product }) => {
  const job_key = "overtaken:backfill";
  await product.post("/v1/jobs", { job_key });
  const { trigger_id } = await product.post("/v1/schedules", { job_key, cron_expression: "0 12 1 1 *" });
  await signIn(page, `/jobs/${job_key}/backfill?from=2020-01-01T00:00:00Z&to=2020-12-01T00:00:00Z`);
  await page.getByLabel("Also slots").check();
  await button(page, "Preview").click();
  await expect(page.getByRole("dialog")).toContainText("Run 1 slot");
  await product.call("PUT", `/v1/schedules/${trigger_id}`, { cron_expression: "0 12 1 1,7 *" });
  await button(page, "Start backfill").click();
  await expect(page.getByRole("dialog")).toContainText(/Run 2 slots.*nothing has started/);
  expect(await product.get(`/v1/jobs/${job_key}/backfills`)).toEqual([]);
});
