import { expect, test, type Page } from "@playwright/test";
import { button, newProduct, signIn, violationsOn } from "./fixtures";
import { OPEN_PAGES, pagesOf } from "./pages";
import type { Product } from "./product";
import { ERROR, startWithSample, type Sample } from "./sample";

const DESK = { width: 1280, height: 800 };
const PHONE = { width: 375, height: 720 };

/** The rules of axe whose verdict the theme or the width can change. */
const LOOKS = ["color-contrast", "link-in-text-block", "scrollable-region-focusable", "button-name", "link-name"];

let product: Product;
let sample: Sample;

test.beforeAll(async () => {
  product = await newProduct();
  sample = await startWithSample(product);
});

test.afterAll(() => product.close());

/** Presses Tab through the page, and names each control that it misses or that gives no sign of the focus. */
async function keyboardFaults(page: Page) {
  const tour = await page.evaluateHandle(() => {
    const main = document.querySelector("main") as HTMLElement;
    const controls = [
      ...main.querySelectorAll<HTMLElement>("a[href], button, input, select, textarea, summary"),
    ].filter((one) => one.checkVisibility() && !one.matches(":disabled, [tabindex='-1'], [type=radio]:not(:checked)"));
    const faults = new Map(controls.map((one) => [one, "Tab misses"]));
    const isRinged = (one: Element | null) => one !== null && getComputedStyle(one).outlineStyle !== "none";
    main.addEventListener("focusin", ({ target }) => {
      const one = target as HTMLElement;
      faults.delete(one);
      if (one !== main && !isRinged(one) && !isRinged(one.parentElement)) {
        faults.set(one, "no focus ring on");
      }
    });
    main.tabIndex = -1;
    main.focus();
    // A field for a time has a stop for each of its parts.
    return { faults, stops: controls.length + 8 * main.querySelectorAll("[type^=date], [tabindex='0']").length };
  });
  const stops = await tour.evaluate(({ stops }) => stops);
  await Promise.all(Array.from({ length: stops }, () => page.keyboard.down("Tab")));
  await page.keyboard.up("Tab");
  return tour.evaluate(({ faults }) =>
    [...faults].filter(([one]) => one.isConnected).map(([one, fault]) => `${fault} ${one.outerHTML.slice(0, 200)}`),
  );
}

/** Names what is wider than the screen or its card, and each cell of a table that is left out. */
function widthFaults(page: Page) {
  return page.evaluate(() => [
    ...[document.documentElement, ...document.querySelectorAll<HTMLElement>(".card, .table")]
      .filter((box) => box.scrollWidth > box.clientWidth + 1)
      .map((box) => `too wide: ${box.innerText.slice(0, 80)}`),
    ...[...document.querySelectorAll("td:not(:empty)")]
      .filter((cell) => cell.textContent && cell.closest("table")?.checkVisibility() && !cell.checkVisibility())
      .map((cell) => `left out: ${cell.textContent}`),
  ]);
}

/** Goes there as a link would. Pages, themes and sizes change within one load, which costs more than the checks. */
function visit(page: Page, address: string) {
  return page.evaluate((url) => {
    history.pushState(null, "", url);
    dispatchEvent(new PopStateEvent("popstate"));
  }, product.url + address);
}

async function check(page: Page, address: string, words: string) {
  await visit(page, address);
  await expect.soft(page.getByRole("main"), address).toContainText(words, { timeout: 15_000 });
  await expect(page.getByText("Loading…")).toHaveCount(0);
  expect.soft(await violationsOn(page), `${address}, light`).toEqual([]);
  expect.soft(await keyboardFaults(page), `${address} by keyboard`).toEqual([]);
  expect.soft(await widthFaults(page), `${address} at 1280 px`).toEqual([]);

  await page.emulateMedia({ colorScheme: "dark" });
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await page.setViewportSize(PHONE);
  await expect.soft.poll(() => widthFaults(page), { message: `${address} on a phone`, timeout: 5000 }).toEqual([]);
  expect.soft(await violationsOn(page, LOOKS), `${address}, dark, on a phone`).toEqual([]);
  await page.emulateMedia({ colorScheme: "light" });
  await page.setViewportSize(DESK);
}

test.use({ viewport: DESK });

test("every page passes axe in both themes, fits a phone and works by keyboard @long", async ({ page }) => {
  test.setTimeout(600_000);
  const thrown: string[] = [];
  page.on("pageerror", ({ message }) => thrown.push(message));
  await page.goto(product.url);
  await expect(button(page, "Sign in")).toBeVisible();
  for (const [address, words] of Object.entries(OPEN_PAGES)) {
    await check(page, address, words);
  }
  await signIn(page, `${product.url}/account`);
  for (const [address, words] of Object.entries(pagesOf(sample))) {
    // So that the words are not those of the page before.
    await visit(page, "/nowhere");
    await page.getByText("no page at this address").waitFor();
    await check(page, address, words);
  }
  expect(thrown).toEqual([]);
});

test("on a phone, the menu leads to a page whose table has all its columns", async ({ page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await signIn(page, product.url);
  await page.setViewportSize(PHONE);
  await button(page, "Menu").click();
  expect(await violationsOn(page)).toEqual([]);
  await page.getByRole("link", { name: "Executions", exact: true }).click();
  const error = page.getByRole("table", { name: "Executions" }).getByText(ERROR);
  await error.scrollIntoViewIfNeeded();
  await expect(error).toBeInViewport({ ratio: 1 });
});

test("a menu and its dialog work by keyboard, and give the focus back", async ({ page }) => {
  await signIn(page, `${product.url}/jobs/shop:sync`);
  const more = button(page, "More for shop:sync");
  await more.focus();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("menuitem").first()).toBeFocused();
  await page.keyboard.type("Ren");
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("New key")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(more).toBeFocused();
});

test("the first load is under 250 KB, and comes from the server alone", async ({ page }) => {
  await signIn(page, `${product.url}/`);
  await expect(page.locator("canvas").first()).toBeVisible();
  await expect(page.getByText("Loading…")).toHaveCount(0);
  const loaded = await page.evaluate(() => performance.getEntries().map((entry) => entry.toJSON()));
  const fetched = loaded.filter((entry) => "transferSize" in entry);
  expect(fetched.filter(({ name }) => !name.startsWith(product.url))).toEqual([]);
  const files = fetched.filter(({ initiatorType }) => initiatorType !== "fetch");
  const bytes = files.reduce((sum, { transferSize }) => sum + transferSize, 0);
  test.info().annotations.push({ type: "bytes", description: String(bytes) });
  expect(bytes).toBeLessThan(250_000);
});
