import { expect } from "@playwright/test";
import { button, expectAccessible, signIn, test } from "./fixtures";

const PAGES = {
  "/jobs": "file:report",
  "/jobs/file:report": "Nothing on record",
  "/executions": "Any runner",
  "/runners": "Online",
  "/calendars?month=2031-12": "exclude annual 12-25",
  "/admin/users": "Last sign-in",
  "/admin/clients": "Revoke",
  "/admin/audit": "Target",
  "/account": "No personal tokens",
};

test("the other pages are accessible in the dark theme, and fit a phone", async ({ page }) => {
  await signIn(page, "/");
  await button(page, "Dark theme").click();
  for (const [address, text] of Object.entries(PAGES)) {
    await page.setViewportSize({ width: 1280, height: 720 });
    await page.goto(address);
    await expect(page.getByRole("main")).toContainText(text);
    await expectAccessible(page);
    await page.setViewportSize({ width: 375, height: 720 });
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth), address).toBe(375);
  }
});

test("a client's runner ids are set and kept through its form", async ({ page }) => {
  await signIn(page, "/admin/clients");
  await button(page, "New client").click();
  await page.getByLabel("Name").fill("workers");
  await page.getByLabel("Only these runner ids").fill("db1");
  await page.keyboard.press("Enter");
  await page.keyboard.type("worker-*");
  await button(page, "Create with a key").click();
  await expect(page.getByText("A key for workers")).toBeVisible();

  await page.reload();
  await button(page, "More for workers").click();
  await page.getByRole("menuitem", { name: "Edit" }).click();
  await expect(button(page, "Remove db1")).toBeVisible();
  await expect(button(page, "Remove worker-*")).toBeVisible();
});
