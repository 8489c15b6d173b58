import { expect } from "@playwright/test";
import { expectAccessible, signIn, test } from "./fixtures";

test("the overview names a job that no runner could take, until it is paused", async ({ page, product }) => {
  await product.post("/v1/jobs/register", { job_key: "ops:typo", schedule: "1h", capabilities: ["host:utl1"] });
  await signIn(page, "/");
  const item = page.locator(".finding").getByRole("listitem").filter({ hasText: "ops:typo" });
  await expect(item).toContainText("No runner");
  await expect(item).toContainText("host:utl1");
  await expectAccessible(page);

  await page.goto("/jobs/ops:typo");
  await page.getByRole("button", { name: "More for ops:typo" }).click();
  await page.getByRole("menuitem", { name: "Pause with a reason" }).click();
  await page.getByLabel("Reason").fill("the host is <b>gone</b>");
  await page.getByRole("dialog").getByRole("button", { name: "Pause" }).click();
  await expect(page.getByText(/Paused by admin/)).toContainText("(the host is <b>gone</b>)");

  await page.goto("/");
  await expect(page.getByText(/Nothing needs attention|Needs attention/)).toBeVisible();
  await expect(item).toHaveCount(0);
});
