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
