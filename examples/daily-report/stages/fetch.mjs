import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { dataFolder, inputFile } from "../places.mjs";
import { causeOf, fail, job, period, report, workFile } from "./stage.mjs";

const file = inputFile(dataFolder(), job, period);
report({ input: { id: path.basename(file) } });

try {
  const csv = readFileSync(file, "utf8");
  const rows = csv.trim().split("\n").length - 1;
  report({ input: { modifiedAt: statSync(file).mtime.toISOString(), rows } });
  writeFileSync(workFile("sales.csv"), csv);
} catch (error) {
  const reason = existsSync(file)
    ? `The sales file could not be fetched. ${causeOf(error)}`
    : `The sales file ${path.basename(file)} has not arrived.`;
  fail(reason, { resumeWhen: "The sales file has arrived." });
}
