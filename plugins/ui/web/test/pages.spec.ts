import { expect } from "@playwright/test";
import { button, signIn, test } from "./fixtures";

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
