import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const PASSWORD = "a long passphrase";

const KEY = "croniq_0123456789abcdef0123456789abcdef";
const LAUNCHER = resolve(import.meta.dirname, "../../../../target/croniq/bin/croniq");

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
  readonly env: Record<string, string> = {};
  private readonly running = new Map<string, ChildProcess>();

  constructor(readonly port: number) {
    this.url = `http://127.0.0.1:${port}`;
  }

  write(name: string, text: string) {
    writeFileSync(join(this.folder, name), text);
  }

  server(...flags: string[]) {
    return this.start("server", flags, "is listening on");
  }

  runner() {
    return this.start("runner", [], "takes shell jobs");
  }

  /** Runs a command as a person would, with no key. */
  command(...words: string[]) {
    const env = {
      PATH: process.env.PATH,
      JAVA_HOME: process.env.JAVA_HOME,
      HOME: this.folder,
      CRONIQ_JAVA_OPTS: "-XX:TieredStopAtLevel=1",
      CRONIQ_URL: this.url,
    };
    const child = spawn(LAUNCHER, words, { cwd: this.folder, env });
    this.running.set(words.join(" "), child);
    child.on("exit", () => this.running.delete(words.join(" ")));
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => (output += text));
    }
    return () => output;
  }

  async post(path: string, body: unknown) {
    const init = { method: "POST", headers: { Authorization: `ApiKey ${KEY}` }, body: JSON.stringify(body) };
    const response = await fetch(this.url + path, init);
    if (!response.ok) {
      throw new Error(`${path}: ${await response.text()}`);
    }
    return response.json();
  }

  async kill(command: string) {
    const child = this.running.get(command);
    this.running.delete(command);
    if (child?.kill("SIGKILL")) {
      await once(child, "exit");
    }
  }

  async close() {
    await Promise.all([...this.running.keys()].map((command) => this.kill(command)));
    rmSync(this.folder, { recursive: true, force: true });
  }

  private start(command: string, flags: string[], ready: string) {
    const env = {
      PATH: process.env.PATH,
      JAVA_HOME: process.env.JAVA_HOME,
      HOME: this.folder,
      CRONIQ_JAVA_OPTS: "-XX:TieredStopAtLevel=1",
      CRONIQ_LISTEN: `127.0.0.1:${this.port}`,
      CRONIQ_SERVER_URL: this.url,
      CRONIQ_API_KEY: KEY,
      CRONIQ_API_KEY_SCOPES: "admin",
      CRONIQ_ADMIN_PASSWORD: PASSWORD,
      CRONIQ_RUNNER_DATA_DIR: join(this.folder, "runner"),
      ...this.env,
    };
    const child = spawn(LAUNCHER, [command, ...flags], { cwd: this.folder, env });
    this.running.set(command, child);
    let output = "";
    return new Promise<void>((started, failed) => {
      for (const stream of [child.stdout, child.stderr]) {
        stream.on("data", (text) => (output += text).includes(ready) && started());
      }
      child.on("error", failed).on("close", () => failed(new Error(`croniq ${command} ended:\n${output}`)));
    });
  }
}
