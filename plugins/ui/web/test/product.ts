import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const PASSWORD = "a long passphrase";
export const KEY = "croniq_0123456789abcdef0123456789abcdef";
export const CHECKOUT = resolve(import.meta.dirname, "../../../..");

const LAUNCHER = join(CHECKOUT, "target/croniq/bin/croniq");

type Variables = Record<string, string>;

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  probe.close();
  return port;
}

/** The packaged product as real processes, in a folder of its own. */
export class Product {
  readonly folder = mkdtempSync(join(tmpdir(), "croniq-dashboard-"));
  readonly url: string;
  /** More variables, for what is started from now on. */
  readonly env: Variables = {};
  private readonly running = new Map<string, ChildProcess>();

  constructor(
    readonly port: number,
    /** The path below which it is reached. */
    readonly root = "",
  ) {
    this.url = `http://127.0.0.1:${port}${root}`;
  }

  write(name: string, text: string) {
    writeFileSync(join(this.folder, name), text);
  }

  server(...flags: string[]) {
    return this.croniq("server", ["server", ...flags], "is listening on", { CRONIQ_LISTEN: `127.0.0.1:${this.port}` });
  }

  runner() {
    return this.croniq("runner", ["runner"], "takes shell jobs");
  }

  /** Runs a command as a person would, with no key. */
  command(...words: string[]) {
    const child = this.launch(words.join(" "), [LAUNCHER, ...words], { CRONIQ_URL: this.url });
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => (output += text));
    }
    return () => output;
  }

  /** Calls the API, by default with an admin's key. */
  async call(method: string, path: string, body?: unknown, key = KEY) {
    const init = { method, headers: { Authorization: `ApiKey ${key}` }, body: JSON.stringify(body) };
    const response = await fetch(this.url + path, init);
    if (!response.ok) {
      throw new Error(`${path}: ${await response.text()}`);
    }
    return response.status === 204 ? undefined : response.json();
  }

  get(path: string) {
    return this.call("GET", path);
  }

  post(path: string, body: unknown) {
    return this.call("POST", path, body);
  }

  async kill(name: string) {
    const child = this.running.get(name);
    if (child?.kill("SIGKILL")) {
      await once(child, "exit");
    }
  }

  async close() {
    await Promise.all([...this.running.keys()].map((name) => this.kill(name)));
    rmSync(this.folder, { recursive: true, force: true });
  }

  protected croniq(name: string, words: string[], ready: string, more: Variables = {}) {
    return this.start(name, [LAUNCHER, ...words], ready, {
      CRONIQ_SERVER_URL: this.url,
      CRONIQ_API_KEY: KEY,
      CRONIQ_API_KEY_SCOPES: "admin",
      CRONIQ_ADMIN_PASSWORD: PASSWORD,
      CRONIQ_RUNNER_DATA_DIR: join(this.folder, "runner"),
      ...more,
      ...this.env,
    });
  }

  /** Waits until the program has printed the words that say it is ready. */
  protected start(name: string, command: string[], ready: string, variables: Variables = {}) {
    const child = this.launch(name, command, variables);
    let output = "";
    return new Promise<void>((started, failed) => {
      for (const stream of [child.stdout, child.stderr]) {
        stream.on("data", (text) => (output += text).includes(ready) && started());
      }
      child.on("error", failed).on("close", () => failed(new Error(`${name} ended:\n${output}`)));
    });
  }

  private launch(name: string, [file = "", ...words]: string[], variables: Variables) {
    const env = {
      PATH: process.env.PATH,
      JAVA_HOME: process.env.JAVA_HOME,
      HOME: this.folder,
      CRONIQ_JAVA_OPTS: "-XX:TieredStopAtLevel=1",
      ...variables,
    };
    const child = spawn(file, words, { cwd: this.folder, env });
    this.running.set(name, child);
    child.on("exit", () => this.running.get(name) === child && this.running.delete(name));
    return child;
  }
}
