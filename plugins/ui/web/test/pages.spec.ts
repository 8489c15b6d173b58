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
