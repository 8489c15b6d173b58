import { expect } from "@playwright/test";
import { button, expectAccessible, signIn, test } from "./fixtures";

test("a task is created, moved, found by its id and cancelled @long", async ({ page, product }) => {
  const id = "order/42 <b>";
  await signIn(page, "/jobs");
  await page.getByRole("link", { name: "New job" }).click();
  await page.getByLabel("Key").fill("shop:remind");
  await button(page, "Create job").click();
  await page.getByRole("link", { name: "Tasks" }).click();

  const dialog = page.getByRole("dialog");
  await button(page, "New task").click();
  await dialog.getByLabel("Id").fill(id);
  await dialog.getByLabel("Start at").fill("2099-03-01T09:00");
  await dialog.getByLabel("Payload").fill('{"order": 42}');
  await dialog.getByRole("button", { name: "Save" }).click();
  const row = page.getByRole("row", { name: id });
  await expect(row).toContainText('{"order":42}');
  await expectAccessible(page);

  const path = `/v1/jobs/shop:remind/tasks/${encodeURIComponent(id)}`;
  await product.call("PUT", path, { metadata: { region: "eu" } });
  await row.getByRole("button", { name: "Change" }).click();
  await dialog.getByLabel("Start at").fill("2099-04-01T09:00");
  await dialog.getByLabel("Payload").fill('{"order": 9007199254740993}');
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(row).toContainText("Apr 1");
  expect((await product.get(path)).metadata).toMatchObject({ region: "eu", payload: '{"order":9007199254740993}' });

  await page.getByLabel("Find a task by its id").fill(id);
  await expect(page.getByText("Its newest attempt")).toBeVisible();
  await row.getByRole("button", { name: "Cancel" }).click();
  await dialog.getByRole("button", { name: "Cancel task" }).click();
  await expect(row).toContainText("Cancelled");
});
