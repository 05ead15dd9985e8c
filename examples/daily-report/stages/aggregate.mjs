import { readFileSync, writeFileSync } from "node:fs";
import { fail, workFile } from "./stage.mjs";

const rows = readFileSync(workFile("sales.csv"), "utf8").trim().split(/\r?\n/).slice(1);
const amounts = rows.map((row, index) => {
  const amount = /^[^,]+,(-?\d+)$/.exec(row)?.[1];
  return amount ? Number(amount) : fail(`Line ${index + 2} of the sales file is not an order and an amount in yen.`);
});

const yen = amounts.reduce((sum, amount) => sum + amount, 0);
writeFileSync(workFile("total.json"), JSON.stringify({ orders: amounts.length, yen }));
