// Installs the package in an empty folder, and takes each example from its failure to green with it.
// With no argument it packs this checkout. It also takes a packed file's full path, or a git URL such as "git+file://$PWD".
// It uses the Node on PATH, and `--node 24` makes it fail under any other major version.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { readMails } from "../examples/invoices/mail-server/mailbox.mjs";
import { countResults } from "./support/example-counts";
import { onCall, type Call, type OnCall } from "./support/example-on-call";
import { startNode, type Started } from "./support/example-process";

const { values: options, positionals } = parseArgs({
  options: { node: { type: "string", default: process.versions.node.split(".")[0]! } },
  allowPositionals: true,
});
const [JOB, PERIOD] = ["daily-report", "2026-10-02"];
const scratch = mkdtempSync(path.join(tmpdir(), "resumegate-packed-"));
const folder = path.join(scratch, "empty");
const bin = path.join(folder, "node_modules/.bin/resumegate");
const example = path.join(folder, "node_modules/resumegate/examples", JOB);
const adminToken = randomBytes(24).toString("hex");
const started: Started[] = [];

// Each process that `start` starts, and each Node that those start, writes down which version it is.
const [witness, versions] = [path.join(scratch, "witness.cjs"), path.join(scratch, "versions")];
const WITNESS = `require("node:fs").appendFileSync(${JSON.stringify(versions)}, process.version + " " + process.argv[2] + "\\n");`;

function start(cwd: string, args: string[], env: Record<string, string> = {}): Started {
  started.push(startNode(args, { cwd, env: { ...env, NODE_OPTIONS: `--require ${JSON.stringify(witness)}` } }));
  return started.at(-1)!;
}

function npm(cwd: string, ...args: string[]): void {
  execFileSync("npm", [...args, "--loglevel=error"], { cwd, stdio: "inherit" });
}

function pack(): string {
  npm(path.resolve(import.meta.dirname, ".."), "pack", "--pack-destination", scratch);
  return path.join(scratch, readdirSync(scratch)[0]!);
}

function install(source: string): void {
  mkdirSync(folder);
  // SQLite is compiled against this Node's own headers. Optimising it would take five times as long.
  Object.assign(process.env, {
    npm_config_build_from_source: "true",
    npm_config_nodedir: path.resolve(process.execPath, "../.."),
    CFLAGS: "-O0",
    CXXFLAGS: "-O0",
  });
  npm(folder, "install", "--prefix", folder, "--no-audit", "--no-fund", "--prefer-offline", source);
  // Called as a shell would call it, which needs its first line and its mode to be right.
  assert.match(execFileSync(bin, ["--help"], { encoding: "utf8" }), /serve/);
}

async function checkPage(link: string): Promise<void> {
  const page = await fetch(link);
  assert.equal(page.status, 200, "The set-up page did not render.");
  const html = await page.text();
  assert.match(html, /type="password"/);

  const assets = new Set([...html.matchAll(/(?:src|href)="(\/_next\/static\/[^"]+)"/g)].map((match) => match[1]!));
  for (const ending of [".js", ".css"])
    assert.ok(
      [...assets].some((asset) => asset.includes(ending)),
      `No ${ending}`,
    );
  for (const asset of assets) {
    const response = await fetch(new URL(asset, link));
    assert.equal(response.status, 200, asset);
    assert.ok((await response.arrayBuffer()).byteLength > 0, asset);
  }
  console.log(`The set-up page and its ${assets.size} static files load.`);
}

async function checkOneFileAndClient(url: string): Promise<void> {
  const file = path.join(scratch, "resumegate.mjs");
  writeFileSync(file, await (await fetch(`${url}/api/v1/resumegate.mjs`)).text());
  const node = (cwd: string, ...args: string[]) => execFileSync(process.execPath, args, { cwd, encoding: "utf8" });
  assert.match(node(scratch, file, "run", "--help"), /--job/);

  const script = 'import { stage } from "resumegate/client"; console.log(await stage("save"));';
  assert.match(node(folder, "--input-type=module", "-e", script), /true/);
  assert.ok(existsSync(path.join(folder, "node_modules/resumegate/dist/client.d.ts")));
  assert.match(await (await fetch(`${url}/api/v1/resumegate.py`)).text(), /^def each\(/m);
  console.log("The one-file runner and the clients load.");
}

async function verdictOnceEnded(person: OnCall): Promise<string> {
  for (let look = 0; look < 600 && /^(resuming|running)/.test(await person.verdict()); look++) await sleep(200);
  return person.verdict();
}

async function checkInvoices(api: Call, env: Record<string, string>): Promise<void> {
  const invoices = path.join(example, "../invoices");
  const person = onCall(api, "invoices", "2026-09");
  const mailed = () => readMails(path.join(invoices, "data")).map(({ to }) => to);
  const freePorts = { SMTP_PORT: "0", MAIL_PAGE_PORT: "0" };
  const mailServer = start(invoices, ["start-mail-server.mjs", "--drop-after", "312"], freePorts);
  const SMTP_PORT = (await mailServer.printed(/on port (\d+),/))[1]!;
  assert.equal(await start(invoices, [bin, "run", "invoices", "--period", "2026-09"], { ...env, SMTP_PORT }).exited, 2);
  assert.equal(mailed().length, 312);

  assert.ok((await api("POST", "/jobs/invoices/confirm")).status < 300);
  await start(invoices, [bin, "agent"], env).printed(/waiting for resume requests/);
  await person.resume();
  assert.equal(await verdictOnceEnded(person), "ok/verified");
  assert.deepEqual([mailed().length, new Set(mailed()).size], [500, 500]);
  console.log("The installed mailer continued from number 312, and each of its 500 customers has one mail.");
}

async function checkExamples(url: string): Promise<void> {
  const api: Call = async (method, route, { body, query } = {}) => {
    const headers = { authorization: `Bearer ${adminToken}`, "content-type": "application/json" };
    const response = await fetch(`${url}/api/v1${route}?${new URLSearchParams(query)}`, {
      method,
      headers,
      body: JSON.stringify(body),
    });
    return { status: response.status, json: await response.json() };
  };
  const { token } = (await api("POST", "/tokens", { body: { name: "host", kind: "job" } })).json;
  const env = { RESUMEGATE_URL: url, RESUMEGATE_TOKEN: token };
  const person = onCall(api, JOB, PERIOD);
  const count = () => countResults(path.join(example, "data"), JOB, PERIOD);

  await start(example, ["start-chat.mjs", "--first", "timeout_before"]).printed(/The chat is at/);
  assert.equal(await start(example, ["make-input.mjs", PERIOD]).exited, 0);
  const night = start(example, [bin, "run", JOB, "--period", PERIOD], { ...env, NOTIFY_TIMEOUT_SECONDS: "1" });
  assert.equal(await night.exited, 2);
  assert.equal(await person.verdict(), "saved_not_notified/delivery_unknown");
  assert.deepEqual(count(), { files: 1, messages: 0 });

  assert.ok((await api("POST", `/jobs/${JOB}/confirm`)).status < 300);
  await start(example, [bin, "agent"], env).printed(/waiting for resume requests/);
  await person.resume({ "done:notify": "no" });
  assert.equal(await verdictOnceEnded(person), "ok/verified");
  assert.deepEqual(count(), { files: 1, messages: 1 });
  console.log("The installed example went from its failure to green, with one file and one message.");
  await checkInvoices(api, env);
}

function checkNode(): void {
  const lines = readFileSync(versions, "utf8").trim().split("\n");
  for (const line of lines) assert.ok(line.startsWith(`v${options.node}.`), `Not Node ${options.node}: ${line}`);
  for (const command of ["serve", "run", "agent"]) {
    const line = lines.find((each) => each.endsWith(` ${command}`));
    assert.ok(line, `"${command}" did not say which Node it ran on.`);
    console.log(`"${command}" ran on Node ${line.split(" ")[0]}.`);
  }
}

try {
  install(positionals[0] ?? pack());
  writeFileSync(witness, WITNESS);
  const server = start(folder, [bin, "serve"], { PORT: "0", RESUMEGATE_ADMIN_TOKEN: adminToken });
  const url = (await server.printed(/listening on (http\S+)\s/))[1]!;
  await checkPage((await server.printed(/(http\S+\/join\?token=\S+)\s/))[1]!);
  await checkOneFileAndClient(url);
  await checkExamples(url);
  checkNode();
} catch (error) {
  for (const command of started) console.error(command.output());
  throw error;
} finally {
  for (const command of started.reverse()) await command.stop();
  rmSync(scratch, { recursive: true, force: true });
}
