import { execFile } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, cpSync, mkdtempSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";

const ROOT = join(import.meta.dirname, "../..");
export const TOKEN = "a-token-of-batchbox";

/** Bundles a copy of the source that has one more folder and one more line. It shares the built pages. */
export async function checkoutWithBatchbox(): Promise<string> {
  const copy = mkdtempSync(join(tmpdir(), "resumegate-test-"));
  for (const name of ["bin", "lib", "scripts", "package.json", "tsconfig.json"])
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  for (const name of [".next", "examples", "next.config.js", "node_modules", "prisma", "public"])
    symlinkSync(join(ROOT, name), join(copy, name));

  cpSync(join(ROOT, "e2e/fixtures/batchbox"), join(copy, "lib/connectors/batchbox"), { recursive: true });
  appendFileSync(join(copy, "lib/connectors/registry.ts"), 'export { batchbox } from "./batchbox/connector";\n');

  await promisify(execFile)(process.execPath, ["scripts/bundle.mjs"], { cwd: copy });
  return copy;
}

/** A scheduler with one batch of two steps. Its retry succeeds. */
export async function startBatchbox(now = Date.now) {
  const batches = [{ id: "b1", name: "invoices", steps: ["book", "post"] }];
  const runs: Record<string, string>[] = [];
  const [asked, retried] = [[] as number[], [] as string[]];
  const addRun = (fields: Record<string, string>) => {
    const at = new Date(now()).toISOString();
    runs.push({ id: `run-${runs.length + 1}`, step: "post", startedAt: at, changedAt: at, ...fields });
  };

  const http = createServer(async (request, response) => {
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return void response.writeHead(401).end();
    if (request.method === "POST") {
      const { run, reference } = (await json(request)) as Record<string, string>;
      retried.push(run);
      addRun({ day: runs.find(({ id }) => id === run)!.day, state: "succeeded", reference });
      return void response.end();
    }
    const since = Number(new URL(request.url!, "http://batchbox").searchParams.get("since"));
    asked.push(since);
    const changed = batches.map((batch) => ({ ...batch, runs: runs.slice(since) }));
    response.end(JSON.stringify({ revision: runs.length, batches: changed }));
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
  return { url, batches, addRun, asked, retried, stop: async () => void (await once(http.close(), "close")) };
}
