import { test as base, expect, type Page } from "@playwright/test";
import axe from "axe-core";
import { Cluster } from "./cluster";
import { freePort, PASSWORD, Product } from "./product";

export const CRONIQFILE = `
calendar business-days { include weekly Mon..Fri; exclude annual 12-25 }
alerts { channel ops { shell "true" } }
job file:report { every day at 02:00 { calendar business-days }; tags finance }
`;

/** What a browser logs while the server is away. A proxy answers in its place. */
export const AWAY = /net::ERR_|status of 50[23]/;

/** One server on SQLite, or a cluster behind nginx, as the project that runs says. It has not started yet. */
export async function newProduct(project = base.info().project.name): Promise<Product> {
  return new (project === "cluster" ? Cluster : Product)(await freePort());
}

export const test = base.extend<{ consoleErrors: string[] }, { product: Product }>({
  product: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use, { project }) => {
      const product = await newProduct(project.name);
      try {
        product.write("Croniqfile", CRONIQFILE);
        await product.server();
        await product.runner();
        await use(product);
      } finally {
        await product.close();
      }
    },
    { scope: "worker", timeout: 120_000 },
  ],
  baseURL: ({ product }, use) => use(product.url),
  // A test that provokes a refusal, which browsers log, takes it off this list.
  consoleErrors: [
    async ({ context }, use) => {
      const errors: string[] = [];
      context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
      context.on("weberror", (thrown) => errors.push(thrown.error().message));
      await use(errors);
      expect(errors).toEqual([]);
    },
    { auto: true },
  ],
});

export function forgive(errors: string[], pattern: RegExp) {
  errors.splice(0, errors.length, ...errors.filter((error) => !pattern.test(error)));
}

export async function signIn(page: Page, address: string, username = "admin") {
  await page.goto(address);
  await page.getByLabel("Username").fill(username);
  await page.getByLabel("Password").fill(PASSWORD);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("link", { name: username, exact: true })).toBeVisible();
}

export function button(page: Page, name: string) {
  return page.getByRole("button", { name, exact: true });
}

/** All that axe finds, whatever its impact. */
export async function violationsOn(page: Page, runOnly?: string[]) {
  if (!(await page.evaluate(() => "axe" in window))) {
    await page.evaluate(axe.source);
  }
  return page.evaluate(async (runOnly) => {
    const { run } = (window as unknown as { axe: typeof axe }).axe;
    const { violations } = await run({ resultTypes: ["violations"], ...(runOnly && { runOnly }) });
    return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  }, runOnly);
}

export async function expectAccessible(page: Page) {
  expect(await violationsOn(page), page.url()).toEqual([]);
}
