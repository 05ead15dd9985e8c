import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { reportsFor } from "../folders.mjs";
import { dataFolder } from "../places.mjs";
import { job, period, workFile } from "../stages/stage.mjs";
import { ABSENT, CANNOT_TELL, FOUND, answer } from "./answer.mjs";

try {
  const [file, ...others] = reportsFor(dataFolder(), job, period);
  if (!file) answer(ABSENT, `The reports folder has no file for ${period}.`);
  if (others.length > 0) answer(CANNOT_TELL, `There are ${others.length + 1} reports for ${period}. Keep one.`);

  const [, orders, yen] = /^orders,yen\n(\d+),(-?\d+)\n$/.exec(readFileSync(file, "utf8")) ?? [];
  if (!orders) answer(CANNOT_TELL, `${path.basename(file)} is there, but it is not a whole report.`);
  const total = existsSync(workFile("total.json")) ? JSON.parse(readFileSync(workFile("total.json"), "utf8")) : null;
  if (total && (total.orders !== Number(orders) || total.yen !== Number(yen))) {
    answer(CANNOT_TELL, `${path.basename(file)} is there, but with other totals than the run worked out.`);
  }
  answer(FOUND, `The report ${path.basename(file)} is there, with ${orders} orders.`);
} catch (error) {
  answer(CANNOT_TELL, error);
}
