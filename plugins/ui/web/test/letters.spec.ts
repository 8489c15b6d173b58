import { expect, type Page } from "@playwright/test";
import { button, expectAccessible, forgive, signIn, test } from "./fixtures";
import type { Product } from "./product";

const runner_id = "letters";

/** Starts runs, and gives a function that fails them for good. */
async function start(product: Product, job_key: string, count = 1) {
  await product.post("/v1/jobs", { job_key, max_retries: 1, max_queue_depth: 100 });
  await Promise.all(Array.from({ length: count }, () => product.post("/v1/trigger", { job_key })));
  const { work } = await product.post("/v1/work/poll", {
    runner_id,
    job_keys: [job_key],
    max_inflight: 100,
    wait_ms: 0,
  });
  const ids: string[] = work.map(({ execution_id }: { execution_id: string }) => execution_id);
  expect(ids).toHaveLength(count);
  return async () => {
    await Promise.all(
      ids.map((execution_id) => product.post("/v1/work/ack", { runner_id, execution_id, status: "failure" })),
    );
    return ids;
  };
}

const kill = async (product: Product, job_key: string, count = 1) => (await start(product, job_key, count))();

const left = async (product: Product, job_key: string) =>
  (await product.get(`/v1/dead-letters/ids?job_key=${job_key}`)).ids;

const confirm = (page: Page, name: string) => page.getByRole("dialog").getByRole("button", { name, exact: true });

// Other tests count what needs attention.
test.afterAll(async ({ product }) => {
  await product.post("/v1/dead-letters/bulk-delete", { all: true, job_key: "letters:*" });
  for (const { job_key } of await product.get("/v1/jobs")) {
    if (job_key.startsWith("letters:")) {
      await product.call("DELETE", `/v1/jobs/${job_key}`);
    }
  }
  await product.call("DELETE", `/v1/runners/${runner_id}`);
});

test("a bulk action covers only the letters that were shown and confirmed", async ({ page, product }) => {
  const other = await kill(product, "letters:a");
  await kill(product, "letters:b");
  await signIn(page, "/dead-letters");
  await page.getByLabel("Select letters:a").check();
  await page.getByRole("link", { name: "letters:b" }).click();
  await page.getByRole("link", { name: "Its dead letters" }).click();
  await expect(page.getByLabel("Select letters:a")).toBeHidden();
  await page.getByLabel("Select this page").check();
  await button(page, "Delete 1 selected").click();
  await confirm(page, "Delete").click();
  await expect(page.getByText("No dead letters")).toBeVisible();
  expect(await left(product, "letters:a")).toEqual(other);

  for (const verb of ["Delete", "Replay"]) {
    const job_key = `letters:${verb.toLowerCase()}`;
    // It began first, so its id is older than that of the letter which is confirmed.
    const arrive = await start(product, job_key);
    await kill(product, job_key);
    await page.goto(`/dead-letters?job_key=${job_key}`);
    await button(page, `${verb} all`).click();
    await expect(page.getByRole("dialog")).toContainText(`${verb} 1 dead letter?`);
    const late = await arrive();
    await confirm(page, verb).click();
    await expect(page.getByText(/^(Deleted|Replayed) 1 dead letter/)).toBeVisible();
    expect(await left(product, job_key)).toEqual(late);
  }
});

test("a replay acts once, and leads to its run", async ({ page, product }) => {
  const [id] = await kill(product, "letters:again", 3);
  await signIn(page, `/dead-letters/${id}`);
  await button(page, "Replay").click();
  const answers: Promise<{ replayed: { execution_id: string }[] }>[] = [];
  page.on("response", (response) => response.url().endsWith("/bulk-replay") && answers.push(response.json()));
  await confirm(page, "Replay").evaluate((one: HTMLElement) => [one.click(), one.click()]);
  await expect(page).toHaveURL(/\/executions\//);
  const runs = (await Promise.all(answers)).map(({ replayed }) => replayed[0]?.execution_id);
  expect(runs).toEqual([page.url().split("/").at(-1)]);

  await page.goto("/dead-letters?job_key=letters:again");
  await button(page, "Replay all").click();
  await confirm(page, "Replay").click();
  const links = page.getByRole("dialog", { name: "Replayed 2 dead letters" }).getByRole("link");
  await expect(links).toHaveCount(2);
  await expectAccessible(page);
  await links.first().click();
  await expect(page).toHaveURL(/\/executions\//);
});

test("the page follows when its letters are gone", async ({ page, product, consoleErrors }) => {
  await kill(product, "letters:many", 51);
  await page.clock.install();
  await signIn(page, "/dead-letters?job_key=letters:many");
  const rows = page.getByRole("link", { name: "letters:many" });
  await page.getByRole("link", { name: "Older" }).click();
  await expect(rows).toHaveCount(1);
  await page.getByLabel("Select this page").check();
  await button(page, "Delete 1 selected").click();
  await confirm(page, "Delete").click();
  await expect(rows).toHaveCount(50);

  await rows.first().click();
  await expect(button(page, "Replay")).toBeVisible();
  const [newest] = await left(product, "letters:many");
  await product.call("DELETE", `/v1/dead-letters/${newest}`);
  await page.clock.fastForward(10_000);
  await expect(page.getByText("This dead letter is gone")).toBeVisible();
  await expect(button(page, "Replay")).toBeHidden();
  forgive(consoleErrors, /status of 404/);
});
