import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { dataFolder, reportFile } from "../places.mjs";
import { causeOf, fail, job, period, report, workFile } from "./stage.mjs";

const { orders, yen } = JSON.parse(readFileSync(workFile("total.json"), "utf8"));
const csv = `orders,yen\n${orders},${yen}\n`;

// A second save makes a second file, as many upload services do, so that a mistake can be seen and counted.
let copy = 1;
while (existsSync(reportFile(dataFolder(), job, period, copy))) copy += 1;
const location = reportFile(dataFolder(), job, period, copy);

try {
  mkdirSync(path.dirname(location), { recursive: true });
} catch (error) {
  fail(`The reports folder could not be made. ${causeOf(error)}`, { effect: { state: "not_done" } });
}

report({ artifact: { location, period, check: "unchecked" } });
writeFileSync(location, csv, { flag: "wx", flush: true });

// Plays a slow disk, to give you time to kill the job between its write and its check.
await sleep(Number(process.env.SAVE_PAUSE_SECONDS ?? 0) * 1000);

const saved = readFileSync(location, "utf8");
const sha256 = createHash("sha256").update(saved).digest("hex");
report({ artifact: { check: saved === csv ? "passed" : "failed", sha256 } });
