import { CRONIQFILE } from "./fixtures";
import { PASSWORD, type Product } from "./product";

const SHOP = `
job shop:dump { every day at 02:30 { timezone Europe/Vienna }; description "Dumps the orders for the warehouse"; tags finance nightly }
job shop:report { after shop:dump }
job shop:backup { every day at 03:00; external { grace 30m } }
`;

export const ERROR = "could not connect to the warehouse at warehouse.internal.example:5432: connection refused";

/** Plays a runner for one attempt, and gives its execution's id. */
async function run(product: Product, job_key: string, status?: "success" | "failure") {
  const { execution_id } = await product.post("/v1/trigger", { job_key });
  const runner_id = "shop-worker-1";
  await product.post("/v1/work/poll", { runner_id, job_keys: [job_key], max_inflight: 4, capabilities: ["warehouse"] });
  const lines = [{ message: "\u001b[32mconnecting\u001b[0m" }, { level: "error", message: ERROR }];
  await product.post(`/v1/work/${execution_id}/events`, lines.slice(0, status === "failure" ? 2 : 1));
  if (status) {
    const error = status === "failure" ? ERROR : undefined;
    await product.post("/v1/work/ack", { runner_id, execution_id, status, error, duration_ms: 1200 });
  }
  return execution_id as string;
}

/** Starts the product with something to show on every page. */
export async function startWithSample(product: Product) {
  product.write("Croniqfile", CRONIQFILE);
  await product.server();
  await product.post("/v1/teams", { name: "shop", job_keys: ["shop:*"], runner_ids: ["shop-*"] });
  const teams = [{ team: "shop", role: "admin" }];
  await product.post("/v1/users", { username: "lead", password: PASSWORD, role: "none", teams });
  await product.post("/v1/invitations", { email: "somebody.new@example.com", role: "viewer" });
  for (const text of [SHOP, SHOP.replace("02:30", "02:45")]) {
    await product.call("PUT", "/v1/sources/shop", { files: [{ path: "Croniqfile", text }], commit: "9f2c41d" });
  }

  await product.post("/v1/jobs", { job_key: "shop:sync", max_retries: 1, metadata: { region: "eu" } });
  await product.post("/v1/schedules", { job_key: "shop:sync", cron_expression: "0 12 1 1 *" });
  await run(product, "shop:sync", "success");
  const failed = await run(product, "shop:sync", "failure");
  await run(product, "shop:dump", "success");
  await run(product, "file:report");
  await product.post("/v1/runners/shop-worker-1/drain", {});
  await product.call("PUT", "/v1/jobs/shop:sync/tasks/order-42", {
    run_at: "2099-03-01T09:00:00Z",
    payload: { n: 42 },
  });
  const past = { from: "2020-01-01T00:00:00Z", to: "2021-06-01T00:00:00Z", force: true };
  await product.post("/v1/jobs/shop:sync/backfill", past);
  await product.post("/v1/alerts/mutes", { job_key: "shop:dump", until: new Date(Date.now() + 3_600_000) });
  await product.post("/v1/notes", { job_key: "shop:sync", kind: "question", body: "Why does it fail on Mondays?" });

  const [{ id: letter }] = await product.get("/v1/dead-letters");
  return { failed, letter };
}

export type Sample = Awaited<ReturnType<typeof startWithSample>>;
