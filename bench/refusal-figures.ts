import { request } from "node:http";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { bodyRoutes, choicesOf, sample, valuesOf, type JsonSchema } from "@/e2e/support/schema-samples";
import { sheetData, workbook } from "@/lib/connectors/sheet/testing/workbook";
import { startServer, withServer, type Admin } from "./install";
import type { Settings } from "./settings";
import { whole } from "./sheet";

export const REFUSALS_METHOD = `A server with a 512 MB heap is sent wrong bodies of 5 MB on every route that takes JSON, made from its OpenAPI document:
each list and map is filled with wrong items, or with right ones and a wrong last one, and each text is made huge. Files of
5 and 100 MB go to the import, wrong from their first row or only in their last. /api/health is asked every 20 ms meanwhile. The times include sending the body.`;

const MEGABYTE = 1024 * 1024;
const BODY_BYTES = 5 * MEGABYTE - 4096;
// Just inside the limits that are checked before a body is parsed.
const MOST_FIELDS = 10_000;
const MOST_CONTAINERS = 349_000;
const WRONG_ITEMS = ["1", "-1", "{}", "[]", '""'];

type Body = [kind: string, content: string | Buffer];
type JsonBody = [kind: string, json: string];

const least = (schema: JsonSchema): string => JSON.stringify(sample(schema, () => "1", false));

/** Ways to fill `bytes` with a value that `given` refuses. */
function* wrongValues(given: JsonSchema, bytes: number): Generator<JsonBody> {
  for (const schema of choicesOf(given)) {
    const item = schema.items ?? valuesOf(schema);
    if (item) yield* wrongCollections(schema, item, bytes);
    else if (schema.properties) {
      const right = sample(schema, () => "1", false) as object;
      for (const [name, field] of Object.entries(schema.properties))
        for (const [kind, json] of wrongValues(field, bytes))
          yield [`${name} ${kind}`, JSON.stringify({ ...right, [name]: "HERE" }).replace('"HERE"', () => json)];
    } else if (bytes === BODY_BYTES) yield ["as a huge text", `"${"password=a ".repeat(bytes / 11)}\\u0000"`];
  }
}

function* wrongCollections(schema: JsonSchema, item: JsonSchema, bytes: number): Generator<JsonBody> {
  const filled = (each: string, most = Infinity, last = each): string => {
    const room = Math.min(
      most,
      schema.items ? (/^[[{]/.test(each) ? (MOST_CONTAINERS * bytes) / BODY_BYTES : Infinity) : MOST_FIELDS,
      Math.floor(bytes / (each.length + (schema.items ? 1 : 10))),
    );
    const items = [...Array<string>(Math.max(0, Math.floor(room) - 1)).fill(each), last];
    return schema.items ? `[${items.join()}]` : `{${items.map((value, at) => `"${at}":${value}`).join()}}`;
  };
  for (const wrong of WRONG_ITEMS)
    yield [`full of ${wrong}`, filled(wrong, bytes === BODY_BYTES ? Infinity : schema.maxItems)];
  yield ["right but for the last", filled(least(item), schema.maxItems, "[[]]")];
  if (bytes < BODY_BYTES) return;
  const many = Math.min(100, schema.maxItems ?? 100);
  for (const [kind, json] of wrongValues(item, bytes / many - 1000)) {
    yield [`× ${many}, each with ${kind}`, filled(json, many)];
    if (kind.endsWith("the last"))
      yield [`× ${many}, with ${kind} of all`, filled(json.replace(/,("\d+":)?\[\[]]/, ""), many, json)];
  }
}

function* wrongBodies(schema: JsonSchema): Generator<Body> {
  const keys = Array.from({ length: MOST_FIELDS }, (_, at) => `"${"k".repeat(500)}${at}":1`);
  yield ["unknown fields", `{${keys.join()}}`];
  yield* wrongValues(schema, BODY_BYTES);
}

const filledWith = (bytes: number, head: string, row: string, last = ""): string =>
  head + row.repeat(Math.min(199_000, (bytes - head.length - last.length - 1) / row.length)) + last;
const jsonRecord = (fields: object): string => JSON.stringify({ job: "a", runId: "1", status: "failed", ...fields });

function* wrongFromTheStart(bytes: number): Generator<Body> {
  const rows = (head: string, row: string): string => filledWith(bytes, head, row);
  const record = jsonRecord({ effects: Array<number>(10_000).fill(1) });
  yield ["JSON lines with wrong effects", rows("", `${record}\n`)];
  yield ["a JSON list with wrong effects", `${rows("[", `${record},`).slice(0, -1)}]`];
  yield ["a sheet with wrong cells", rows("job,runId,status,startedAt\n", `a,${"1".repeat(600)},what,when\n`)];
  yield ["a sheet with unknown columns", rows("what,when\n", `a,${"1".repeat(600)}\n`)];
  yield ["typed records with wrong values", rows("", `job: a\nrunId: ${"1".repeat(600)}\nstatus: what\n\n`)];
  yield ["JSON lines of empty effects", rows("", `${jsonRecord({ effects: Array<object>(300_000).fill({}) })}\n`)];
  yield ["one endless row", "a,".repeat(bytes / 2 - 1)];
}

function* wrongAtTheEnd(bytes: number): Generator<Body> {
  const [header, last] = ["job,runId,status,log\n", "a,1,what,\n"];
  const effects = Array<object>(10_000).fill({ state: "unknown" });
  const notepad = Object.fromEntries(Array.from({ length: 10_000 }, (_, at) => [at.toString(36), 1]));
  const lines = (fields: object): string =>
    filledWith(bytes, "", `${jsonRecord(fields)}\n`, jsonRecord({ status: "what" }));
  yield ["a sheet", filledWith(bytes, header, `a,1,failed,${"x".repeat(bytes / 200_000)}\n`, last)];
  yield ["JSON lines with many effects", lines({ effects })];
  yield ["JSON lines with many notepad keys", lines({ notepad })];
  const rows = Array<string[]>(Math.floor((6 * bytes) / MEGABYTE)).fill(["a", "1", '<c t="s"><v>0</v></c>']);
  const sheets = { Runs: sheetData([["job", "runId", "effects"], ...rows, ["a", "1", "what"]]) };
  yield [
    "a workbook that repeats one text of effects",
    workbook({ strings: [`<t>${JSON.stringify(effects)}</t>`], sheets }),
  ];
}

function send({ url, adminToken }: Admin, method: string, path: string, body: Buffer): Promise<number> {
  const headers = { authorization: `Bearer ${adminToken}`, "content-length": body.length };
  return new Promise((resolve, reject) => {
    request(url + path.replace(/\{\w+\}/g, "a"), { method, headers }, (reply) =>
      reply.resume().on("end", () => resolve(reply.statusCode ?? 0)),
    )
      .on("error", reject)
      .end(body);
  });
}

interface Answer {
  name: string;
  status: number;
  ms: number;
  /** The longest wait for /api/health meanwhile. */
  health: number;
}

async function timed(server: Admin, method: string, path: string, [kind, content]: Body): Promise<Answer> {
  const [name, body] = [`${method} ${path}: ${kind}`, Buffer.from(content)];
  const began = performance.now();
  const answered = send(server, method, path, body).then((status) => ({ status, ms: performance.now() - began }));
  for (let health = 0; ;) {
    const asked = performance.now();
    await (await fetch(`${server.url}/api/health`)).text();
    health = Math.max(health, performance.now() - asked);
    const answer = await Promise.race([answered, setTimeout(20, null)]);
    if (answer && answer.status >= 500) throw new Error(`${name} was answered ${answer.status}.`);
    if (answer) return { name, ...answer, health };
  }
}

function print(title: string, answers: Answer[], shown: number): void {
  const health = Math.max(...answers.map((answer) => answer.health));
  console.log(`${title}: ${answers.length}. /api/health waited ${whole(health)} ms at most. The slowest:`);
  for (const { name, status, ms } of answers.toSorted((a, b) => b.ms - a.ms).slice(0, shown))
    console.log(`${whole(ms).padStart(7)} ms  ${status}  ${name}`);
}

export function measureRefusals({ scratch, short }: Settings): Promise<void> {
  const env = { NODE_OPTIONS: "--max-old-space-size=512" };
  return withServer(startServer(join(scratch, "refusals"), "", env), async (server) => {
    const routes = (await bodyRoutes(server.url)).slice(short ? -1 : 0);
    const answers: Answer[] = [];
    for (const { method, path, schema } of routes)
      for (const body of wrongBodies(schema)) answers.push(await timed(server, method, path, body));
    print(
      `Bodies that ${routes.length} routes refused`,
      answers.filter(({ status }) => status >= 400),
      5,
    );
    // A text that is cut, or a number in a notepad, is no reason to refuse.
    print(
      "Bodies that were taken",
      answers.filter(({ status }) => status < 400),
      3,
    );

    const kinds = { "from their first row": wrongFromTheStart, "only in their last row": wrongAtTheEnd };
    for (const megabytes of short ? [1] : [5, 100]) {
      for (const [where, wrongFiles] of Object.entries(kinds)) {
        const files: Answer[] = [];
        for (const file of wrongFiles(megabytes * MEGABYTE))
          files.push(await timed(server, "POST", "/api/v1/imports", file));
        print(`Files of up to ${megabytes} MB, wrong ${where}`, files, files.length);
      }
    }
    console.log(`The server ended at ${whole(await server.megabytes())} MB.`);
  });
}
