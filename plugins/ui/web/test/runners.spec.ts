import { expect } from "@playwright/test";
import { button, signIn, test } from "./fixtures";
import { PASSWORD } from "./product";

test("a team's admin drains the team's runner, and no other @long", async ({ page, product }) => {
  await product.post("/v1/teams", { name: "mill", job_keys: ["mill:*"], runner_ids: ["mill-*"] });
  const teams = [{ team: "mill", role: "admin" }];
  await product.post("/v1/users", { username: "miller", password: PASSWORD, role: "none", teams });
  const job_key = "mill:grind";
  await product.post("/v1/jobs", { job_key });
  const scopes = ["work:poll", "work:ack"];
  const { client_id } = await product.post("/v1/api-clients", { name: "mill-runner", team: "mill", scopes });
  const { raw_key } = await product.post("/v1/api-keys", { client_id });
  const { execution_id } = await product.post("/v1/trigger", { job_key });
  await product.call("POST", "/v1/work/poll", { runner_id: "mill-1", job_keys: [job_key] }, raw_key);
  const other = await product.post("/v1/trigger", { job_key });
  await product.post("/v1/work/poll", { runner_id: "shared-1", job_keys: [job_key] });

  await signIn(page, "/runners", "miller");
  await expect(page.getByRole("row", { name: "shared-1" })).toBeVisible();
  await expect(button(page, "Drain shared-1")).toBeHidden();
  await button(page, "Drain mill-1").click();
  const row = page.getByRole("row", { name: "mill-1" });
  await expect(row).toContainText("Draining");
  await product.post("/v1/work/ack", { runner_id: "shared-1", execution_id: other.execution_id, status: "success" });
  await product.call("POST", "/v1/work/ack", { runner_id: "mill-1", execution_id, status: "success" }, raw_key);
  await expect(row).toContainText("Drained");
  await button(page, "Resume mill-1").click();
  await expect(row).not.toContainText("Drained");
});
