import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { test } from "./fixtures";
import { freePort, Product } from "./product";

const AS_BROWSER = { headers: { Accept: "text/html" } };

test("pages are never stale, hashed files are kept, and the API's unknown paths stay JSON", async ({ request }) => {
  const index = await request.get("/jobs/a:b.c", AS_BROWSER);
  expect(index.headers()).toMatchObject({
    "cache-control": "no-cache",
    "content-security-policy": expect.stringContaining("default-src 'none'; script-src 'self'; style-src 'self';"),
  });
  const script = await request.get(`${(await index.text()).match(/\/assets\/[\w-]+\.js/)}`);
  expect(script.headers()).toMatchObject({
    "content-encoding": "gzip",
    "cache-control": expect.stringContaining("immutable"),
  });
  for (const path of ["/v1/nothing", "/assets/gone.js"]) {
    expect(await (await request.get(path, AS_BROWSER)).json()).toMatchObject({ error: "not_found" });
  }
});

test("--ui-dir serves that folder, and nothing hidden or outside it", async ({ request }) => {
  const other = new Product(await freePort());
  try {
    mkdirSync(join(other.folder, "site"));
    other.write("site/index.html", "my own page");
    other.write("site/.env", "hidden");
    other.write("outside.txt", "outside");
    await other.server("--ui-dir", "site");
    expect(await (await request.get(`${other.url}/jobs`, AS_BROWSER)).text()).toBe("my own page");
    for (const path of ["/.env", "/..%2Foutside.txt", "/..%5Coutside.txt"]) {
      expect((await request.get(other.url + path)).status()).toBe(404);
    }
  } finally {
    await other.close();
  }
});
