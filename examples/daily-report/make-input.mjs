import { makeFolders } from "./folders.mjs";
import { dataFolder } from "./places.mjs";
import { writeSales } from "./sales.mjs";

const [period, job = "daily-report"] = process.argv.slice(2);
if (!period) {
  console.error("Usage: node make-input.mjs PERIOD [JOB]");
  process.exit(1);
}
makeFolders(dataFolder(), job);
console.log(`Wrote ${writeSales(dataFolder(), job, period)}`);
