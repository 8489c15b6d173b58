import { expect } from "@playwright/test";
import { button, expectAccessible, signIn, test } from "./fixtures";
import { PASSWORD } from "./product";

test("a team's admin serves the team, and sees nothing of another @long", async ({ page, browser, product }) => {
  await product.post("/v1/teams", { name: "vault", job_keys: ["vault:*"] });
  await product.post("/v1/teams", { name: "press", job_keys: ["press:*"] });
  await product.post("/v1/jobs", { job_key: "vault:audit" });
  await product.post("/v1/jobs", { job_key: "press:print" });
  await product.post("/v1/jobs", { job_key: "kiosk:sync", runbook: "https://wiki.example/sync" });
  const teams = [{ team: "press", role: "viewer" }];
  await product.post("/v1/users", { username: "lead", password: PASSWORD, role: "none", teams });

  const admin = await (await browser.newContext({ baseURL: product.url })).newPage();
  await signIn(admin, "/teams");
  await button(admin, "New team").click();
  await admin.getByLabel("Name").fill("kiosk");
  await admin.getByLabel("Its jobs").fill("kiosk:*");
  await admin.getByLabel("May send alerts to").fill("email:*@kiosk.example");
  await button(admin, "Save").click();
  await admin.locator("section", { hasText: "kiosk:*" }).getByRole("button", { name: "Add member" }).click();
  await admin.getByLabel("Username").fill("lead");
  await admin.getByLabel("Role").selectOption("admin");
  await button(admin, "Save").click();
  await expect(admin.getByRole("table", { name: "Members of kiosk" })).toContainText("lead");
  await admin.context().close();

  await signIn(page, "/", "lead");
  const main = page.getByRole("main");
  await expect(main).toContainText("Succeeded in 24 h");
  await page.getByRole("link", { name: "Jobs", exact: true }).click();
  await expect(main.getByRole("link", { name: /^\w+:\w+$/ })).toHaveText(["kiosk:sync", "press:print"], {
    useInnerText: true,
  });
  await page.goto("/jobs/kiosk:sync");
  await expect(main.getByRole("link", { name: "Runbook" })).toHaveAttribute("href", "https://wiki.example/sync");
  await expect(button(page, "Pause")).toBeVisible();
  await page.goto("/jobs/press:print");
  await expect(main).toContainText("Team press");
  await expect(button(page, "Pause")).toBeHidden();

  await page.getByRole("link", { name: "Teams", exact: true }).click();
  await button(page, "Add channel").click();
  await page.getByLabel("Name").fill("mail");
  await page.getByLabel("Definition").fill("email ops@kiosk.example");
  await button(page, "Save").click();
  await expect(main).toContainText("mail@kiosk");
  await expect(main).not.toContainText("vault");
  await expectAccessible(page);

  await page.getByRole("link", { name: "API clients" }).click();
  await button(page, "New client").click();
  await expect(page.getByLabel("Team", { exact: true })).toHaveValue("kiosk");
  await page.getByLabel("Name", { exact: true }).fill("kiosk-runner");
  await button(page, "Create with a key").click();
  await expect(page.getByRole("dialog")).toContainText("A key for kiosk-runner");
  await page.goto("/teams/audit");
  await expect(main).toContainText("lead: none → admin");
  await expect(main).not.toContainText("vault");
});
