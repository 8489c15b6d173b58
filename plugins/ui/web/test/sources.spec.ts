import { expect } from "@playwright/test";
import { button, expectAccessible, forgive, signIn, test } from "./fixtures";
import { PASSWORD } from "./product";

const DUMP = "job depot:dump { every day at 02:30 }";

test("a source is planned, applied as planned or not at all, rolled back and deleted @long", async ({
  page,
  product,
  consoleErrors,
}) => {
  const apply = (text: string) => product.call("PUT", "/v1/sources/depot", { files: [{ path: "Croniqfile", text }] });
  await apply(DUMP);
  await signIn(page, "/sources");
  await page.getByRole("link", { name: "depot", exact: true }).click();
  const jobs = page.getByRole("table", { name: "Jobs of depot" }).getByRole("link", { name: /^\w+:\w+$/ });
  await expect(jobs).toHaveText(["depot:dump"]);

  await page.getByRole("link", { name: "Plan a change" }).click();
  const text = page.getByLabel("Croniqfile");
  await expect(text).toHaveValue(DUMP);
  await text.fill("job depot:a { every blursday }\njob depot:b { timeoutt 5m }");
  await button(page, "Show the plan").click();
  await expect(page.getByRole("alert")).toContainText(/blursday[^]*timeoutt/);

  const buffer = Buffer.from("\uFEFFjob depot:dump { every day at 03:00 }\r\njob depot:mail { after depot:dump }\r\n");
  await page.getByLabel("Open a file").setInputFiles({ name: "Croniqfile", mimeType: "text/plain", buffer });
  await expect(text).toHaveValue(/depot:mail/);
  await button(page, "Show the plan").click();
  const changes = page.getByRole("list", { name: "Changes" });
  await expect(changes).toContainText("every day at 02:30 → every day at 03:00");
  await expectAccessible(page);
  await text.press("Enter");
  await expect(button(page, "Apply")).toBeHidden();

  await button(page, "Show the plan").click();
  await expect(changes).toBeVisible();
  await apply(`${DUMP}\njob depot:other { disabled }`);
  await button(page, "Apply").click();
  await expect(page.getByRole("alert")).toContainText(/plan/);
  await expect(button(page, "Apply")).toBeHidden();
  await button(page, "Plan again").click();
  await expect(changes).toContainText("Retirejob depot:other");
  await button(page, "Apply").click();
  await expect(jobs).toHaveText(["depot:dump", "depot:mail"]);

  await page.getByRole("link", { name: "History" }).click();
  await button(page, "Roll back to version 1").click();
  await expect(page.getByRole("dialog", { name: "Roll depot" })).toContainText("1 to remove, 1 to change");
  await apply(`${DUMP}\njob depot:x { disabled }\njob depot:y { disabled }`);
  await button(page, "Roll back").click();
  await button(page, "Plan again").click();
  await expect(page.getByRole("dialog", { name: "Roll depot" })).toContainText("2 to remove");
  await button(page, "Roll back").click();
  await expect(page.getByRole("row", { name: "Version 5" })).toContainText("Rolled back to 1");

  await button(page, "More for depot").click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await button(page, "Delete source").click();
  await expect(page.getByText("It is deleted.")).toBeVisible();
  forgive(consoleErrors, /status of 4(09|22)/);
});

test("a team's viewer sees a plan, and cannot apply it @long", async ({ page, product }) => {
  await product.post("/v1/teams", { name: "dock", job_keys: ["dock:*"] });
  const teams = [{ team: "dock", role: "viewer" }];
  await product.post("/v1/users", { username: "docker", password: PASSWORD, role: "none", teams });
  await product.call("PUT", "/v1/sources/dock", { files: [{ path: "Croniqfile", text: "job dock:old { disabled }" }] });
  await signIn(page, "/plan?source=dock", "docker");
  await expect(page.getByText("The present text of dock is not shown")).toBeVisible();
  await page.getByLabel("Croniqfile").fill("job dock:count { every 1h }");
  await button(page, "Show the plan").click();
  await expect(page.getByText("1 to add")).toBeVisible();
  await expect(button(page, "Apply")).toBeHidden();
});
