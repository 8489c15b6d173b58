import { expect } from "@playwright/test";
import { AWAY, button, forgive, signIn, test } from "./fixtures";
import { PASSWORD } from "./product";

for (const host of ["127.0.0.1", "plain.test"]) {
  test(`tabs on ${host} share a sign-in that scripts cannot read, and its end`, async ({
    page,
    context,
    product,
    consoleErrors,
  }) => {
    const address = `http://${host}:${product.port}${product.root}/runners`;
    await signIn(page, address);
    const tabs = [page, await context.newPage(), await context.newPage()];
    await Promise.all(tabs.map((tab) => tab.goto(address)));
    for (const tab of tabs) {
      await expect(tab.getByRole("heading", { name: "Runners" })).toBeVisible();
    }
    expect(
      await page.evaluate(() => [
        isSecureContext,
        document.cookie,
        ...Object.keys({ ...localStorage, ...sessionStorage }),
      ]),
    ).toEqual([host === "127.0.0.1", "", `croniq.signed-in-at${product.root}`]);

    await button(page, "Sign out").click();
    for (const tab of tabs) {
      await expect(button(tab, "Sign in")).toBeVisible();
    }
    forgive(consoleErrors, /status of 401/);
  });
}

test("a draft outlasts the end of a sign-in, for its user alone @long", async ({ page, product, consoleErrors }) => {
  const { user_id } = await product.post("/v1/users", { username: "drafter", password: PASSWORD, role: "operator" });
  async function comeBackAs(username: string, submit: string) {
    await product.call("PATCH", `/v1/users/${user_id}`, { password: PASSWORD });
    // A read in the background may have noticed the end first.
    await page.evaluate(
      (text) => [...document.querySelectorAll("button")].find((one) => one.textContent === text)?.click(),
      submit,
    );
    await expect(button(page, "Sign in")).toBeVisible();
    await expect(button(page, submit)).toBeHidden();
    await page.getByRole("textbox", { name: "Username" }).fill(username);
    await page.getByLabel("Password").fill(PASSWORD);
    await button(page, "Sign in").click();
  }
  await product.post("/v1/jobs", { job_key: "draft:kept" });
  await signIn(page, "/jobs/draft:kept/edit", "drafter");
  await page.getByLabel("Timeout").fill("9m");
  await comeBackAs("drafter", "Save");
  await expect(page.getByLabel("Timeout")).toHaveValue("9m");
  await button(page, "Save").click();
  await expect(button(page, "Run")).toBeVisible();
  expect(await product.get("/v1/jobs/draft:kept")).toMatchObject({ timeout: "9m" });

  await page.getByRole("link", { name: "Calendars" }).click();
  await button(page, "New calendar").first().click();
  await page.getByLabel("Name", { exact: true }).fill("private");
  await page.getByLabel("Time zone").fill("UTC");
  await comeBackAs("drafter", "Save");
  await expect(page.getByRole("textbox", { name: "Name", exact: true })).toHaveValue("private");
  await comeBackAs("admin", "Save");
  await expect(page.getByRole("link", { name: "admin", exact: true })).toBeVisible();
  await expect(page.locator(".dialog")).toHaveCount(0);
  forgive(consoleErrors, /status of 401/);
});

test("a viewer is offered no action", async ({ page, product }) => {
  await product.post("/v1/users", { username: "onlooker", password: PASSWORD, role: "viewer" });
  await signIn(page, "/jobs", "onlooker");
  await expect(page.getByRole("link", { name: "file:report" })).toBeVisible();
  await expect(page.getByRole("main").getByRole("button")).toHaveCount(0);
  await expect(page.getByRole("link", { name: /New job|Admin/ })).toHaveCount(0);
});

test("a page says that the server is away, and carries on when it is back", async ({
  page,
  product,
  consoleErrors,
}) => {
  await signIn(page, "/jobs");
  await expect(page.getByRole("link", { name: "file:report" })).toBeVisible();
  await product.kill("server");
  await expect(page.getByText("The server is away.")).toBeVisible();
  await expect(page.getByRole("link", { name: "file:report" })).toBeVisible();

  await product.server();
  await product.post("/v1/jobs", { job_key: "back:again" });
  await expect(page.getByRole("link", { name: "back:again" })).toBeVisible();
  await expect(page.getByText("The server is away.")).toBeHidden();
  forgive(consoleErrors, AWAY);
});
