// Maven's way in. Each npm step runs only if its inputs have changed since it last passed.
// With --lint=true it also installs the tools in devDependencies, and runs the checks.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";

const GENERATED = new Set(["node_modules", "schema.d.ts"]);

function filesIn(path) {
  return statSync(path).isDirectory()
    ? readdirSync(path)
        .filter((name) => !GENERATED.has(name))
        .sort()
        .flatMap((name) => filesIn(join(path, name)))
    : [path];
}

function step(stamp, inputs, command) {
  const hash = createHash("sha256");
  inputs.flatMap(filesIn).forEach((file) => hash.update(file).update(readFileSync(file)));
  const digest = hash.digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) {
    return;
  }
  const { status } = spawnSync(command, { stdio: "inherit", shell: true });
  if (status !== 0) {
    process.stderr.write(`The dashboard's build failed at: ${command}\nIt needs Node.js 20.19 or later, with npm.\n`);
    process.exit(1);
  }
  mkdirSync(dirname(stamp), { recursive: true });
  writeFileSync(stamp, digest);
}

const lint = process.argv.includes("--lint=true");
const packages = ["package.json", "package-lock.json"];

if (lint || existsSync("node_modules/typescript")) {
  step("node_modules/.all", packages, "npm ci --prefer-offline --include=dev");
} else {
  step("node_modules/.build", packages, "npm ci --prefer-offline --omit=dev --omit=peer");
}
if (lint) {
  step("../target/stamps/types", [".", "../../../openapi.yaml"], "npm run -s types");
  step("../target/stamps/lint", ["."], "npm run -s lint");
}
step("../target/stamps/build", ["."], "npm run -s build");
