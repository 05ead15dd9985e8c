import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { inputFile, reportFile, reportsFolder } from "./places.mjs";

/**
 * An unmounted share looks like an empty folder. One file that is always there tells the two apart.
 * @param {string} data
 * @param {string} job
 * @returns {void}
 */
export function makeFolders(data, job) {
  for (const folder of [path.dirname(inputFile(data, job, "")), reportsFolder(data, job)]) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(path.join(folder, ".mounted"), "");
  }
}

/**
 * Every copy of a period's report. It throws where an empty list would prove nothing.
 * @param {string} data
 * @param {string} job
 * @param {string} period
 * @returns {string[]}
 */
export function reportsFor(data, job, period) {
  const folder = reportsFolder(data, job);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  if (names.length === 0) throw new Error(`${folder} is missing or empty. Is it mounted?`);
  const first = path.basename(reportFile(data, job, period, 1));
  return names
    .filter((name) => name.replace(/ \(\d+\)\.csv$/, ".csv") === first)
    .map((name) => path.join(folder, name));
}
