import { expect, type Page } from "@playwright/test";
import { button, signIn, test } from "./fixtures";

/** Counts the POSTs to a path, and holds them back until they are let go. */
async function hold(page: Page, path: string) {
  const held = { count: 0, letGo: () => {} };
  const gate = new Promise<void>((open) => (held.letGo = open));
  await page.route(`**${path}`, async (route) => {
    if (route.request().method() === "POST") {
      held.count++;
      await gate;
    }
    await route.continue();
  });
  return held;
}

test("a form acts once on a double click or a double Enter, and shows that it is working", async ({
  page,
  product,
}) => {
  await product.post("/v1/jobs", { job_key: "twice:run" });
  await signIn(page, "/jobs/twice:run");
  const runs = await hold(page, "/v1/trigger");
  await button(page, "Run").click();
  const run = page.getByRole("dialog").getByRole("button", { name: "Run" });
  await run.evaluate((one: HTMLElement) => [one.click(), one.click()]);
  await expect(run).toHaveAttribute("aria-busy", "true");
  runs.letGo();
  await expect(page).toHaveURL(/\/executions\//);
  expect(runs.count).toBe(1);

  await page.goto("/admin/clients");
  const clients = await hold(page, "/v1/api-clients");
  await button(page, "New client").click();
  await page.getByLabel("Name", { exact: true }).fill("twice");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await expect(button(page, "Create with a key")).toHaveAttribute("aria-busy", "true");
  clients.letGo();
  await expect(page.getByRole("dialog")).toContainText("A key for twice");
  expect(clients.count).toBe(1);

  // The second half of a double click may fall on what has come up meanwhile.
  await button(page, "Done").click();
  await button(page, "More for twice").click();
  await page.getByRole("menuitem", { name: "New key" }).click();
  await button(page, "Create key").click();
  await button(page, "Done").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await expect(page.getByRole("dialog")).toContainText("A key for twice");
});

test("a button acts once, however soon the server answers, and shows that it is working", async ({ page }) => {
  await signIn(page, "/alerts/rules");
  const samples = await hold(page, "/v1/alerts/channels/ops/test");
  const sample = page.getByRole("row", { name: /^ops / }).getByRole("button", { name: "Test" });
  await sample.dblclick();
  await expect(sample).toHaveAttribute("aria-busy", "true");
  await expect(sample).toBeFocused();
  samples.letGo();
  await expect(sample).toBeEnabled();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await expect(sample).not.toHaveAttribute("aria-busy");
  await expect(page.getByText("A sample reached ops")).toHaveCount(1);
  expect(samples.count).toBe(1);

  await sample.click();
  await expect(page.getByText("A sample reached ops")).toHaveCount(2);
});
