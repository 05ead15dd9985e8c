import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { inputFile } from "./places.mjs";

/**
 * Stands in for the shop's nightly export: made-up orders, the same ones each time for a job and period.
 * @param {string} data
 * @param {string} job
 * @param {string} period
 * @returns {string} The file's path.
 */
export function writeSales(data, job, period) {
  const bytes = createHash("sha512").update(`${job}\n${period}`).digest();
  const rows = [...bytes].map((byte, index) => `${1001 + index},${(byte + 5) * 100}`);
  const file = inputFile(data, job, period);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, ["order,yen", ...rows, ""].join("\n"));
  return file;
}
