// Bodies made from the server's own OpenAPI document, so that a new field or route is tried without being named.

export interface JsonSchema {
  $ref?: string;
  type?: string | string[];
  format?: string;
  pattern?: string;
  enum?: unknown[];
  const?: unknown;
  anyOf?: JsonSchema[];
  oneOf?: JsonSchema[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties?: JsonSchema | boolean;
  items?: JsonSchema;
  prefixItems?: JsonSchema[];
  minimum?: number;
  maxItems?: number;
}

export interface BodyRoute {
  method: string;
  path: string;
  schema: JsonSchema;
}

interface OpenApi {
  paths: Record<string, Record<string, { requestBody?: { content: Record<string, { schema: JsonSchema }> } }>>;
  components: { schemas: Record<string, JsonSchema> };
}

/** Every route that takes JSON, with its references followed. */
export async function bodyRoutes(url: string): Promise<BodyRoute[]> {
  const { paths, components } = (await (await fetch(`${url}/api/v1/openapi.json`)).json()) as OpenApi;
  const resolved = (schema: JsonSchema): JsonSchema =>
    JSON.parse(JSON.stringify(schema), (_, part: JsonSchema | null) =>
      part?.$ref ? resolved(components.schemas[part.$ref.split("/").at(-1) ?? ""] ?? {}) : part,
    ) as JsonSchema;
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, { requestBody }]) => {
      const schema = requestBody?.content["application/json"]?.schema;
      return schema ? [{ method: method.toUpperCase(), path, schema: resolved(schema) }] : [];
    }),
  );
}

export const choicesOf = (schema: JsonSchema): JsonSchema[] =>
  (schema.anyOf ?? schema.oneOf)?.flatMap(choicesOf) ?? (schema.type === "null" ? [] : [schema]);

export const valuesOf = ({ additionalProperties: values }: JsonSchema): JsonSchema | undefined =>
  typeof values === "object" ? values : undefined;

/** A valid value. `text` gives each string that has no fixed form, keys included. `whole` adds the optional fields. */
export function sample(given: JsonSchema, text: (path: string) => string, whole: boolean, path = ""): unknown {
  const [schema = {}] = choicesOf(given);
  const part = (each: JsonSchema, name: string): unknown => sample(each, text, whole, path ? `${path}.${name}` : name);
  if (schema.enum || schema.const !== undefined) return schema.const ?? schema.enum?.[0];
  const values = valuesOf(schema);
  switch ([schema.type].flat()[0]) {
    case "object": {
      const fields = Object.entries(schema.properties ?? {}).filter(
        ([name]) => whole || schema.required?.includes(name),
      );
      return Object.fromEntries(
        values
          ? [[text(`${path}.key`), part(values, "value")]]
          : fields.map(([name, each]) => [name, part(each, name)]),
      );
    }
    case "array":
      return (schema.prefixItems ?? [schema.items ?? {}]).map((each) => part(each, "0"));
    case "boolean":
      return false;
    case "integer":
    case "number":
      return Math.max(1, schema.minimum ?? 1);
    default:
      if (schema.format === "date-time") return new Date().toISOString();
      if (schema.format === "date") return "2026-01-01";
      return schema.pattern?.includes("{64}") ? "a".repeat(64) : text(path);
  }
}
