import { expect } from "@playwright/test";
import { expectAccessible, signIn, test } from "./fixtures";

test("a job in code is locked, and its run shows its progress and its snooze", async ({ page, product }) => {
  const job_key = "shop:sync";
  await product.post("/v1/jobs/register", { job_key, schedule: "disabled", application: "shop", version: "1" });
  await product.post("/v1/trigger", { job_key });
  const reply = await product.post("/v1/work/poll", { runner_id: "r1", job_keys: [job_key] });
  const { work } = reply as { work: [{ execution_id: string }] };
  const [{ execution_id }] = work;
  await product.post(`/v1/work/${execution_id}/events`, [{ progress: true, message: "42% of the rows" }]);

  await signIn(page, "/executions");
  const row = page.getByRole("row", { name: job_key });
  await expect(row.getByRole("progressbar")).toHaveAttribute("value", "42");
  await expectAccessible(page);

  await product.post("/v1/work/ack", { runner_id: "r1", execution_id, status: "snooze", retry_after_ms: 300_000 });
  await page.goto(`/executions/${execution_id}`);
  await expect(page.getByText("snoozed for 5m")).toBeVisible();

  await page.getByRole("link", { name: "Open job" }).click();
  await expect(page.getByTitle("Defined in the code of shop. Change it there.")).toBeVisible();
  await expect(page.getByRole("link", { name: "Edit" })).toHaveCount(0);
});
