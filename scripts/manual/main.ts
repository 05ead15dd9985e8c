// Run `npx tsx scripts/manual/main.ts` after a change to a command, a field, a setting or a route.
import { writeFileSync } from "node:fs";
import path from "node:path";
import { pagesIn, readPage, ROOT, withTables } from "./pages";
import { manualTables } from "./tables";

const tables = manualTables();
for (const page of pagesIn("docs")) writeFileSync(path.join(ROOT, page), withTables(readPage(page), tables));
