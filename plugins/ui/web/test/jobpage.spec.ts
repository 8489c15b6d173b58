import { expect, type Page } from "@playwright/test";
import { button, expectAccessible, forgive, signIn, test } from "./fixtures";
import { PASSWORD, type Product } from "./product";

async function run(product: Product, job_key: string, status: string, lines: string[] = []) {
  const { execution_id } = await product.post("/v1/trigger", { job_key });
  await product.post("/v1/work/poll", { runner_id: "job-page", job_keys: [job_key] });
  for (let sent = 0; sent < lines.length; sent += 10_000) {
    const some = lines.slice(sent, sent + 10_000).map((message) => ({ message }));
    await product.post(`/v1/work/${execution_id}/events`, some);
  }
  await product.post("/v1/work/ack", { runner_id: "job-page", execution_id, status });
  return execution_id;
}

function job(product: Product, job_key: string, more = {}) {
  return product.post("/v1/jobs", { job_key, max_retries: 1, dead_letter_enabled: false, ...more });
}

async function find(page: Page, text: string) {
  await expect(page.getByRole("dialog")).toBeHidden();
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox", { name: "Find a job" }).fill(text);
  await expect(page.getByRole("dialog").getByRole("status")).not.toHaveText("Searching…");
  return page.getByRole("option");
}

test("every colour of a log can be read in both themes, and no sequence shows or links", async ({ page, product }) => {
  const codes = [30, 31, 32, 33, 34, 35, 36, 37, 97, "38;2;255;255;255", "38;2;0;0;0", "38:2::0:255:0", "38;2;0;0;255"];
  const inks = [...codes, ...Array.from({ length: 256 }, (_, number) => `38;5;${number}`)];
  const papers = ["40", "47", "43", "7", "48;5;231", "48;2;0;0;0", "48;2;255;0;0"];
  const styles = [...inks, ...papers.flatMap((paper) => [paper, ...codes.map((code) => `${code};${paper}`)])];
  await job(product, "colour:log");
  const id = await run(product, "colour:log", "success", [
    styles.map((style) => `\x1b[${style}mx\x1b[0m`).join(" "),
    "\x1b]0;title\x07\x1b[?25l\x1b[4:3mplain\x1b(B\x1b[m \x1b7te\x07xt\x1b8\x1b[2K\x1b[3",
    "\x1b]8;;https://example.com/a\x1b\\docs\x1b]8;;\x1b\\ \x1b]8;;javascript:alert(1)\x07here\x1b]8;;\x07",
  ]);
  await signIn(page, `/executions/${id}`);
  const lines = page.locator(".log-line pre");
  await expect(lines.nth(1)).toHaveText("plain text");
  await expect(lines.nth(2)).toHaveText("docs (https://example.com/a) here");
  await expect(lines.locator("a")).toHaveCount(0);

  // axe does not judge single letters, nor every syntax of colours, so the pixels are measured.
  const contrasts = () =>
    lines.first().evaluate((line) => {
      const canvas = new OffscreenCanvas(1, 1).getContext("2d", {
        willReadFrequently: true,
      }) as OffscreenCanvasRenderingContext2D;
      const luminance = (...layers: string[]) => {
        for (const layer of layers) {
          canvas.fillStyle = layer;
          canvas.fillRect(0, 0, 1, 1);
        }
        const [r = 0, g = 0, b = 0] = [...canvas.getImageData(0, 0, 1, 1).data].map(
          (byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4,
        );
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
      };
      const card = getComputedStyle(line.closest(".card") as Element).backgroundColor;
      const shown = [...line.children].map((span) => getComputedStyle(span));
      const ratios = shown.map(({ color, backgroundColor }) => luminance(color) / luminance(card, backgroundColor));
      return {
        least: Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio))),
        colours: new Set(shown.map(({ color }) => color)).size,
      };
    });
  for (const next of ["Dark theme", "Light theme"]) {
    const { least, colours } = await contrasts();
    expect(least).toBeGreaterThan(4.5);
    expect(colours).toBeGreaterThan(200);
    await button(page, next).click();
  }
});

test("a job shows its success rate and lateness, and a bar leads to its runs", async ({ page, product }) => {
  await job(product, "trend:job");
  await signIn(page, "/jobs/trend:job");
  await expect(page.getByText("It has not run in this time.")).toBeVisible();
  for (const status of ["success", "failure", "success"]) {
    await run(product, "trend:job", status);
  }
  await page.getByRole("link", { name: "24 hours" }).click();
  await expect(page.getByRole("region", { name: "Success rate" })).toContainText("66.6% of 3 attempts");
  await expect(page.getByRole("region", { name: "Lateness" })).toContainText(/usually [\d.]+m?s, at worst/);
  await page.getByRole("img", { name: /succeeded in each hour/ }).click({ position: { x: 80, y: 60 } });
  await expect(page).toHaveURL(/executions\?job_key=trend%3Ajob&from=.*&before=/);
});

test("a failed run's log is compared with the last good one, without its times and ids @long", async ({
  page,
  product,
}) => {
  const log = (day: number, items: number, end: string[]) => [
    `2031-03-0${day}T02:00:0${day}.${day}17Z start pid=${day}43 request ${crypto.randomUUID()}`,
    `Mar  ${day} 02:0${day}:11 \x1b[3${day}mconnected\x1b[0m in ${day}5ms`,
    ...Array.from({ length: items }, (_, item) => `order ${day * 70_000 + item}: status 200`),
    ...end,
  ];
  await job(product, "compare:job");
  const first = await run(product, "compare:job", "failure", ["no luck"]);
  await run(product, "compare:job", "success", log(1, 6000, ["sent 12 mails", "done"]));
  const failed = await run(product, "compare:job", "failure", log(2, 5000, ["order 7: status 500", "sent 0 mails"]));
  await run(product, "compare:job", "success", ["a later run"]);

  await signIn(page, `/executions/${failed}`);
  await page.getByRole("link", { name: "Compare with the last good run" }).click();
  const differences = page.getByRole("group", { name: "Differences" });
  await expect(differences.locator("[data-side=failed] pre")).toHaveText(["order 7: status 500", "sent 0 mails"]);
  await expect(differences.locator("[data-side=good] pre")).toHaveText(["sent 12 mails", "done"]);
  await expect(page.getByText("only the first and the last 2,000 lines")).toBeVisible();
  expect(await differences.locator("pre").count()).toBeLessThan(20);
  await expectAccessible(page);

  // A run that broke off is held against the same stretch of the good log, which is none of its ends.
  const steps = Array.from({ length: 6500 }, (_, step) => `table ${String.fromCodePoint(0x4e00 + step)}`);
  await run(product, "compare:job", "success", steps);
  const halfway = await run(product, "compare:job", "failure", [...steps.slice(0, 3000), "disk full"]);
  await page.goto(`/executions/${halfway}?view=compare`);
  await expect(differences.locator("[data-side=failed] pre")).toHaveText(["disk full"]);

  await page.goto(`/executions/${first}?view=compare`);
  await expect(page.getByText("No earlier run of this job that succeeded")).toBeVisible();

  // Logs are only removed after days, so the answer is changed on its way.
  await page.route(
    (url) => url.pathname.endsWith("/logs/status") && !url.pathname.includes(failed),
    async (route) => route.fulfill({ json: { ...(await (await route.fetch()).json()), removed: "retention" } }),
  );
  await page.goto(`/executions/${failed}?view=compare`);
  await expect(page.getByText(/The log of the good run of .* is gone/)).toBeVisible();
});

test("notes on a job and a run stay text, and count as new until they are seen @long", async ({
  page,
  product,
  consoleErrors,
}) => {
  const text = "<img src=x onerror=alert(1)>\nsecond line";
  await job(product, "noted:job");
  await product.post("/v1/users", { username: "noter", password: PASSWORD, role: "operator" });
  const id = await run(product, "noted:job", "failure");
  await product.post("/v1/notes", { job_key: "noted:job", kind: "question", body: "Who owns this?" });

  await signIn(page, `/executions/${id}`, "noter");
  await button(page, "Add a note").click();
  await button(page, "Add note").click();
  await expect(page.getByLabel("Text")).toHaveAccessibleDescription(/needs some text/);
  forgive(consoleErrors, /status of 400/);
  await page.getByLabel("Text").fill(text);
  await button(page, "Add note").click();
  expect(await page.locator(".note p").innerText()).toBe(text);

  const menu = page.getByRole("navigation", { name: "Main" });
  await menu.getByRole("link", { name: /Notes \d/ }).click();
  await expect(page.locator(".card", { hasText: "Who owns this?" })).toContainText("New");
  await expect(page.locator(".card", { hasText: "second line" })).not.toContainText("New");
  await expect(menu.getByRole("link", { name: "Notes", exact: true })).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("link", { name: "noted:job", exact: true }).click();
  await expect(page.locator(".note")).toHaveCount(2);
  await page.getByRole("button", { name: "Delete the note by" }).click();
  await button(page, "Delete note").click();
  await expect(page.locator(".note p")).toHaveText(["Who owns this?"]);
});

test("the palette finds one job among many, and acts on it by keyboard @long", async ({ page, product }) => {
  await Promise.all(Array.from({ length: 12 }, (_, number) => job(product, `a${number}-palette:mail`)));
  await job(product, "palette:mail", { description: "Sends the weekly digest" });
  await signIn(page, "/runners");
  const options = await find(page, "palette:mail");
  await expect(options.first()).toContainText("Sends the weekly digest");
  await expect(options.filter({ hasText: "All 13 jobs that match" })).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "palette:mail", exact: true })).toBeVisible();

  // Enter comes before the results of this text, while those of an older one have just been shown.
  await find(page, "pause a1-palette:mail");
  await expect(options.first()).toHaveText("Pause a1-palette:mail");
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  await page.route(/search=/, (route) => held.then(() => route.continue()));
  await page.getByRole("combobox", { name: "Find a job" }).fill("pause weekly digest");
  await page.keyboard.press("Enter");
  release();
  await expect(button(page, "Resume")).toBeVisible();
  expect(await product.get("/v1/jobs/a1-palette:mail")).toMatchObject({ is_active: true });

  await find(page, "give a reason");
  await page.getByRole("option", { name: "Give a reason palette:mail" }).click();
  await page.getByLabel("Reason").fill("too late");
  await product.post("/v1/jobs/palette:mail/activate", {});
  await button(page, "Save").click();
  await expect(page.getByLabel("Reason")).toHaveAccessibleDescription(/has resumed the job/);
  expect(await product.get("/v1/jobs/palette:mail")).toMatchObject({ is_active: true });
  await button(page, "Close").click();

  await page.keyboard.press("Meta+k");
  await page.getByRole("option", { name: "Run palette:mail" }).click();
  await expect(page.getByRole("dialog", { name: "Run palette:mail" })).toBeVisible();
  await page.keyboard.press("Control+k");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
});

test("each action of the palette opens its dialog @long", async ({ page }) => {
  await signIn(page, "/runners");
  const actions = (await find(page, "")).filter({ has: page.locator(".lucide-zap") });
  const labels = await actions.allInnerTexts();
  expect(labels.length).toBeGreaterThan(8);
  await page.keyboard.press("Escape");
  for (const label of labels) {
    await find(page, label);
    await page.keyboard.press("Enter");
    await expect(page.locator(".dialog form"), label).toBeVisible();
    await page.keyboard.press("Escape");
  }
});

test("on a phone, the palette has a button, and offers a viewer no action", async ({ page, product }) => {
  await product.post("/v1/users", { username: "looker", password: PASSWORD, role: "viewer" });
  await signIn(page, "/runners", "looker");
  await page.setViewportSize({ width: 375, height: 720 });
  await button(page, "Find anything").click();
  await expect(page.getByRole("option", { name: "Dead letters" })).toBeVisible();
  await expect(page.getByRole("option", { name: /Admin|New job|Audit/ })).toHaveCount(0);
  await page.getByRole("combobox", { name: "Find a job" }).fill("file:report");
  await expect(page.getByRole("option", { name: "Definition file:report" })).toBeVisible();
  await expect(page.getByRole("option", { name: /^(Run|Pause|Add a note) / })).toHaveCount(0);
});
