import { createHash, randomUUID } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { dataFolder, reportFile, reportsFolder } from "../places.mjs";
import { causeOf, fail, job, period, report, workFile } from "./stage.mjs";

const { orders, yen } = JSON.parse(readFileSync(workFile("total.json"), "utf8"));
const csv = `orders,yen\n${orders},${yen}\n`;

// Written aside and then linked into place, so that no crash leaves half a report among the real ones.
const draft = path.join(dataFolder(), "drafts", randomUUID());
try {
  for (const folder of [reportsFolder(dataFolder(), job), path.dirname(draft)]) mkdirSync(folder, { recursive: true });
  writeFileSync(draft, csv, { flush: true });
} catch (error) {
  fail(`The report could not be written. ${causeOf(error)}`, { effect: { state: "not_done" } });
}

// A second save makes a second file, as many upload services do, so that a mistake can be seen and counted.
let copy = 1;
while (existsSync(reportFile(dataFolder(), job, period, copy))) copy += 1;
const location = reportFile(dataFolder(), job, period, copy);

// With the hash that it should have, so that a probe can tell a whole file even if this process dies.
report({ artifact: { location, period, check: "unchecked", sha256: createHash("sha256").update(csv).digest("hex") } });
linkSync(draft, location);
rmSync(draft);

// Plays a slow disk, to give you time to kill the job between its write and its check.
await sleep(Number(process.env.SAVE_PAUSE_SECONDS ?? 0) * 1000);

report({ artifact: { check: readFileSync(location, "utf8") === csv ? "passed" : "failed" } });
