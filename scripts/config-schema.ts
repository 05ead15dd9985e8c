// Run `npx tsx scripts/config-schema.ts` after a change to what resumegate.yaml takes.
import { writeFileSync } from "node:fs";
import path from "node:path";
import { format, resolveConfig } from "prettier";
import { configJsonSchema } from "@/lib/runner/config/json-schema";

const filepath = path.resolve(import.meta.dirname, "../public/resumegate.schema.json");
const style = await resolveConfig(filepath);
writeFileSync(filepath, await format(JSON.stringify(configJsonSchema()), { ...style, filepath }));
