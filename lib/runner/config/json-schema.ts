import { z } from "zod";
import { configSchema } from "./config-schema";

type JsonSchema = z.core.JSONSchema.JSONSchema;

const given = (...fields: string[]): JsonSchema => ({
  properties: Object.fromEntries(fields.map((field) => [field, true])),
  required: fields,
});

/** Rules that the file's reader has as code, which does not convert. Each is known by a field of its object. */
const RULES: Record<string, JsonSchema> = {
  everySeconds: {
    oneOf: [
      { ...given("cron", "timeZone"), maxProperties: 2 },
      { ...given("everySeconds"), maxProperties: 1 },
    ],
  },
  kind: { if: given("check"), then: { properties: { kind: { enum: ["save", "external"] } } } },
  jobs: { allOf: [{ properties: { jobs: { type: "object", minProperties: 1 } } }] },
};

/** Draft 7, because every editor reads it. */
export function configJsonSchema(): JsonSchema {
  const schema = z.toJSONSchema(configSchema, {
    io: "input",
    target: "draft-7",
    override({ jsonSchema }) {
      for (const field of Object.keys(jsonSchema.properties ?? {})) Object.assign(jsonSchema, RULES[field]);
    },
  });
  return { title: "resumegate.yaml", ...schema };
}
