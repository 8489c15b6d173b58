import { readFileSync } from "node:fs";
import { expect, test, type Page } from "@playwright/test";
import { Cluster } from "./cluster";
import { button, signIn } from "./fixtures";
import { freePort } from "./product";

const LINES = 12_000;
const KEY = "shop:a/b";

/** Writes until it is told of the new leader, so that output is under way when the old one dies, and then the rest. */
const COMMAND = `i=0
  while [ $i -lt ${LINES} ]; do
    i=$((i + 1)); echo "line $i"
    [ $i -lt 4000 ] || [ -e recovered ] || sleep 0.02
  done`;

let cluster: Cluster;

test.beforeAll(async () => {
  test.setTimeout(120_000);
  cluster = new Cluster(await freePort());
  await cluster.server();
  await cluster.runner();
});

test.afterAll(() => cluster.close());

/** The viewer draws only what is in view, so this makes it tall and scrolls through it. */
function linesOn(page: Page) {
  return page.getByRole("group", { name: "Output" }).evaluate(async (viewer) => {
    const lines: string[] = [];
    Object.assign(viewer.style, { flex: "none", height: "10000px", maxHeight: "none" });
    for (let top = 0; top < viewer.scrollHeight; top += 9000) {
      viewer.scrollTop = top;
      const drawnFrom = () => viewer.querySelector("[data-index]")?.getBoundingClientRect().top ?? Infinity;
      const drawnTo = () => viewer.querySelector("[data-index]:last-child")?.getBoundingClientRect().bottom ?? 0;
      const box = viewer.getBoundingClientRect();
      while (drawnFrom() > box.top + 50 || drawnTo() < box.bottom - 50) {
        await new Promise(requestAnimationFrame);
      }
      for (const row of viewer.querySelectorAll<HTMLElement>("[data-index]")) {
        lines[Number(row.dataset.index)] = row.querySelector("pre")?.textContent ?? "";
      }
    }
    return lines;
  });
}

test("a page follows a long log through a failover, and no line is lost or doubled @long", async ({ page }) => {
  const command = { kind: "shell", command: COMMAND, workdir: cluster.folder };
  await cluster.post("/v1/jobs", { job_key: KEY, command });
  const { execution_id } = await cluster.post("/v1/trigger", { job_key: KEY });
  await signIn(page, `${cluster.url}/executions/${execution_id}`);
  const output = page.getByRole("group", { name: "Output" });
  const newest = async () => Number((await output.locator("pre").last().textContent())?.split(" ")[1]);
  await expect.poll(newest).toBeGreaterThan(4000);

  await cluster.killLeader();
  // Well past what the old leader can have sent.
  const before = await newest();
  await expect.poll(newest).toBeGreaterThan(before + 150);
  cluster.write("recovered", "");
  await expect(page.getByText("Succeeded", { exact: true })).toBeVisible();
  await expect(output.getByText(`line ${LINES}`)).toBeVisible();

  const written = Array.from({ length: LINES }, (_, index) => `line ${index + 1}`);
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download the log").click()]);
  expect(readFileSync(await download.path(), "utf8").match(/line \d+/g)).toEqual(written);
  await button(page, "Follow").click();
  expect(await linesOn(page)).toEqual(written);
  expect(await cluster.get(`/v1/executions?job_key=${encodeURIComponent(KEY)}`)).toHaveLength(1);

  // The sign-in's cookie is below the path, and holds on the new leader.
  await page.getByRole("link", { name: "Open job" }).click();
  await page.reload();
  await expect(page.getByRole("heading", { name: KEY })).toBeVisible();
});
