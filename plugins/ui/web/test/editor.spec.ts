import { expect, type Page } from "@playwright/test";
import { button, expectAccessible, forgive, signIn, test } from "./fixtures";
import { PASSWORD } from "./product";

const AWKWARD = {
  description: "line one\r\nline two",
  tags: ["team=x,y"],
  metadata: { sql: "select 1\nwhere a=2", n: "1", padded: " a\r\nb " },
  command: { kind: "exec", argv: ["report", "a b", "", "{env.HOME}"], env: { MODE: "x=1\ny" }, success_codes: [0, 3] },
};

/** Saves, and answers what was sent. */
async function save(page: Page, key: string) {
  // The browser does not show the body of a request that was cloned.
  await page.evaluate(() => {
    const send = window.fetch;
    window.fetch = async (request, ...rest) => {
      if (request instanceof Request && request.method === "PUT") {
        sessionStorage.sent = await request.clone().text();
      }
      return send(request, ...rest);
    };
  });
  await button(page, "Save").click();
  await expect(page.getByRole("heading", { name: key, exact: true })).toBeVisible();
  return JSON.parse(await page.evaluate(() => sessionStorage.sent));
}

async function editAgain(page: Page, key: string) {
  await button(page, `More for ${key}`).click();
  await page.getByRole("menuitem", { name: "Edit" }).click();
}

test("an edit sends and changes only the edited value", async ({ page, product }) => {
  const key = "edit:awkward";
  await product.post("/v1/jobs", { job_key: key, ...AWKWARD, schedules: [{ cron_expression: "0 4 29 2 *" }] });
  await signIn(page, `/jobs/${key}/edit`);
  await page.getByLabel("Timeout").fill("9m");
  expect(await save(page, key)).toEqual({ timeout: "9m", if_match: expect.any(String) });
  expect(await product.get(`/v1/jobs/${key}`)).toMatchObject(AWKWARD);

  await editAgain(page, key);
  await expect(page.getByLabel("Timeout")).toHaveValue("9m");
  const row = await page
    .getByLabel(/^Parameters: name/)
    .evaluateAll((all) => all.map((one) => (one as HTMLInputElement).value).indexOf("n") + 1);
  await page.getByLabel(`Parameters: value ${row}`).fill("2");
  await page.getByLabel("Parameters: name 4").fill("n");
  await expect(page.getByText("“n” is there twice.")).toBeVisible();
  await page.getByLabel("Parameters: name 4").fill("");
  await page.getByLabel("Tags").fill("a,b");
  await page.getByText("secrets and limits (2 set)").click();
  await page.getByLabel("Directory").fill("/srv");
  await save(page, key);
  const { description, tags, metadata, command } = await product.get(`/v1/jobs/${key}`);
  expect({ description, tags, metadata, command }).toEqual({
    ...AWKWARD,
    tags: ["team=x,y", "a,b"],
    metadata: { ...AWKWARD.metadata, n: "2" },
    command: { ...AWKWARD.command, workdir: "/srv" },
  });
});

test("a job is made with all its schedules or not at all, and a fault shows under its field", async ({
  page,
  product,
  consoleErrors,
}) => {
  await signIn(page, "/jobs/new");
  await page.getByLabel("Key").fill("edit:whole");
  await page.getByLabel("Schedule").fill("0 4 29 2 *");
  await button(page, "Add schedule").click();
  const second = page.getByRole("group", { name: "Schedule 2" }).getByLabel("Schedule");
  await second.fill("after file:reprot");
  await page.getByLabel("Kind").selectOption("http");
  await page.getByLabel("URL").fill(`${product.url}/health`);
  await page.getByText("Method, headers and body").click();
  await page.getByLabel("Expected statuses").fill("99");
  await button(page, "Create job").click();
  await expect(page.getByLabel("Expected statuses")).toHaveAccessibleDescription(/^Expected statuses must/);
  await page.getByLabel("Expected statuses").fill("204");
  await button(page, "Create job").click();
  await expect(second).toBeFocused();
  await expect(second).toHaveAccessibleDescription(/file:reprot/);
  await expect(product.get("/v1/jobs/edit:whole")).rejects.toThrow(/no job/);
  await expectAccessible(page);

  await second.fill("0 5 29 2 *");
  await expect(second).not.toHaveAccessibleDescription(/file:reprot/);
  await button(page, "Create job").click();
  await editAgain(page, "edit:whole");
  await page.getByLabel("Only between").last().fill("01:00..06:00");
  await button(page, "Remove schedule").first().click();
  expect((await save(page, "edit:whole")).schedules).toEqual([
    { trigger_id: expect.any(String), window: "01:00..06:00" },
  ]);
  expect(await product.get("/v1/schedules?job_key=edit:whole")).toMatchObject([{ cron_expression: "0 5 29 2 *" }]);
  forgive(consoleErrors, /status of 400/);
});

test("every setting has a field, one that is declared later too", async ({ page, product, consoleErrors }) => {
  const settings = await product.get("/v1/job-settings");
  const later = { ...settings[0], name: "mood", kind: "colour", label: "Mood", help: "Declared later." };
  await page.route("**/v1/job-settings", (route) => route.fulfill({ json: [...settings, later] }));
  await signIn(page, "/jobs/new");
  await page.getByText("More settings").click();
  const names = await page.locator("form [name]").evaluateAll((all) => all.map((one) => one.getAttribute("name")));
  expect(settings.filter((one: typeof later) => !one.file_only && !names.includes(one.name))).toEqual([]);

  await page.getByLabel("Key").fill("edit:later");
  await page.getByLabel("Mood").fill("blue");
  await button(page, "Create job").click();
  await expect(page.getByLabel("Mood")).toHaveAccessibleDescription(/is no field/);
  forgive(consoleErrors, /status of 400/);
});

test("a conflict or a rename is told and keeps both edits, and leaving asks first", async ({
  page,
  product,
  consoleErrors,
}) => {
  const key = "edit:both";
  await product.post("/v1/jobs", { job_key: key, metadata: { mine: "1" } });
  await signIn(page, `/jobs/${key}/edit`);
  await page.getByLabel("Timeout").fill("9m");
  await page.getByLabel("Parameters: value 1").fill("2");
  await page.getByLabel("Tags").fill("mine");
  await page.getByRole("link", { name: "Overview" }).click();
  await expect(page.getByRole("dialog")).toContainText("Leave without saving?");
  await page.keyboard.press("Escape");

  const theirs = {
    timeout: "7m",
    tags: ["theirs"],
    metadata: { mine: "1", theirs: "1" },
    schedules: [{ cron_expression: "0 4 29 2 *" }],
  };
  await product.call("PUT", `/v1/jobs/${key}`, theirs);
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText(
    /nothing was saved.*Timeout now: 7m\s+You changed this too, and yours would replace theirs/s,
  );
  await expect(page.getByLabel("Timeout")).toHaveValue("9m");
  await expect(button(page, "Remove theirs")).toHaveCount(2);

  const renamed = "edit:renamed";
  await product.post(`/v1/jobs/${key}/rename`, { new_key: renamed });
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText(`Key now: ${renamed}`);
  await expect(page.getByRole("heading", { name: `Edit ${renamed}` })).toBeVisible();
  await save(page, renamed);
  expect(await product.get(`/v1/jobs/${renamed}`)).toMatchObject({
    ...theirs,
    tags: ["theirs", "mine"],
    timeout: "9m",
    metadata: { mine: "2", theirs: "1" },
  });
  await page.goto(`/jobs/${key}`);
  await page.getByRole("link", { name: renamed }).click();
  forgive(consoleErrors, /status of 4(12|04)/);

  await editAgain(page, renamed);
  await page.getByLabel("Tags").fill("unsaved");
  await page.goBack();
  await button(page, "Discard edits").click();
  await expect(page.getByRole("heading", { name: renamed, exact: true })).toBeVisible();
});

test("an operator is told why there is no Command field, and sees text and revisions without secrets", async ({
  page,
  product,
}) => {
  const key = "edit:secret";
  const command = { kind: "shell", command: "report --all", env: { DB_PASSWORD: "hunter-two" } };
  await product.post("/v1/jobs", { job_key: key, command, timeout: "1m" });
  await product.post("/v1/users", { username: "editing-operator", password: PASSWORD, role: "operator" });
  await signIn(page, `/jobs/${key}/edit`, "editing-operator");
  await expect(page.getByText("There is no Command field, since")).toBeVisible();
  await expect(page.getByLabel("Parameters: name 1")).toBeDisabled();
  await page.getByLabel("Timeout").fill("2m");
  await save(page, key);

  await page.getByRole("link", { name: "Definition" }).click();
  await button(page, "Show the text").click();
  await expect(page.getByText(`job ${key} {`)).toContainText(/timeout 2m.*DB_PASSWORD {env\./s);
  await expect(page.getByRole("main")).not.toContainText("hunter-two");
  await page.getByRole("link", { name: "Revisions" }).click();
  await expect(page.getByRole("heading", { name: "Edited by editing-operator" })).toBeVisible();
  await expect(page.getByRole("deletion")).toHaveText(["- timeout 1m"]);
  await expect(page.getByRole("insertion").first()).toHaveText("+ timeout 2m");
  await expect(page.getByRole("main")).not.toContainText("hunter-two");
  await expectAccessible(page);
});

test("a job's text applies as the same job", async ({ page, product }) => {
  const schedules = [
    {
      cron_expression: "0 4 29 2 * { not_after 2090-01-01T00:00:00Z }",
      timezone: "Asia/Tokyo",
      window: "01:00..06:00",
    },
  ];
  const job = { ...AWKWARD, timeout: "90s", retry: { cap: "7m" }, routing: { require: ["a b"] } };
  await product.post("/v1/jobs", { job_key: "edit:text", ...job, schedules });
  await signIn(page, "/jobs/edit:text/definition");
  await button(page, "Show the text").click();
  const text = (await page.getByText("job edit:text {").textContent())?.replace("edit:text", "edit:copy");
  await product.call("PUT", "/v1/sources/edit-copy", { files: [{ path: "Croniqfile", text }] });

  const [made, copy] = [await product.get("/v1/jobs/edit:text"), await product.get("/v1/jobs/edit:copy")];
  const own = ["job_key", "managed_by", "source", "schedules", "next_fire_at", "created_at", "updated_at", "version"];
  expect({ ...copy, ...Object.fromEntries(own.map((name) => [name, made[name]])) }).toEqual(made);
  expect(copy.schedules[0].description).toEqual(made.schedules[0].description);
});
