// Checks what the connector asks and the stand-in answers against the OpenAPI descriptions that GitHub publishes.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { installed } from "../programs";
import type { Exchange } from "./stand-in";

/** The schemas are 400 MB, so a plain `npm test` does not fetch them. */
export const CHECKS_SCHEMAS = !!(process.env.REAL_SYSTEMS || process.env.GITHUB_SCHEMAS);

/** github.com, and the oldest Enterprise Server that the package describes. */
const PRODUCTS = ["api.github.com", "ghes-3.17"];

/** GitHub's guides give these for every endpoint, so its descriptions list them only here and there. */
const COMMON_STATUSES = [304, 401, 403, 404, 429];

const FORMATS = {
  "date-time": /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/,
  uri: (text: string) => URL.canParse(text),
};

/** Takes away what OpenAPI 3.0 has and JSON Schema does not. */
function toJsonSchema(key: string, value: any): unknown {
  if (key === "discriminator" || key === "example") return undefined;
  if (value?.nullable !== true) return value;
  return { anyOf: [{ type: "null" }, { ...value, nullable: undefined }] };
}

function checkerOf(product: string, folder: string) {
  const file = join(folder, "node_modules/@octokit/openapi/generated", `${product}.json`);
  const { paths, components } = JSON.parse(readFileSync(file, "utf8"));
  const converted = (part: unknown) => JSON.parse(JSON.stringify(part), toJsonSchema);
  const ajv = new Ajv({ strict: false, logger: false, validateSchema: false, formats: FORMATS });
  ajv.addSchema({ components: { schemas: converted(components.schemas) } }, "github");
  const compiled = new Map<object, ReturnType<typeof ajv.compile>>();
  const resolved = (part: any) =>
    part?.$ref
      ?.split("/")
      .slice(2)
      .reduce((at: any, key: string) => at[key], components) ?? part;

  function faultIn(schema: object, value: unknown): string | false {
    if (!compiled.has(schema))
      compiled.set(schema, ajv.compile(JSON.parse(JSON.stringify(converted(schema)).replaceAll('"#/', '"github#/'))));
    const validate = compiled.get(schema)!;
    return !validate(value) && ajv.errorsText(validate.errors);
  }

  const templates = Object.keys(paths)
    .sort((a, b) => a.split("{").length - b.split("{").length)
    .map((path) => ({ path, pattern: new RegExp(`^${path.replace("{path}", ".*").replace(/\{.*?\}/g, "[^/]+")}$`) }));

  return ({ method, path, body, answer }: Exchange): string[] => {
    const { pathname, searchParams } = new URL(path, "http://github.test");
    const operation =
      paths[templates.find(({ pattern }) => pattern.test(pathname))?.path ?? ""]?.[method.toLowerCase()];
    if (!operation) return [`${product}: ${method} ${path}: no such operation`];

    const queryFaults = [...searchParams].map(([name, text]) => {
      const parameter = operation.parameters
        .map(resolved)
        .find((each: any) => each.in === "query" && each.name === name);
      if (!parameter) return `no parameter ${name}`;
      // A range of times is text, although the description calls it one time.
      if (name === "created") return !/^(>=\S+Z|\S+Z\.\.\S+Z)$/.test(text) && "not a range";
      return faultIn(parameter.schema, parameter.schema.type === "string" ? text : JSON.parse(text));
    });
    const bodySchema = operation.requestBody?.content["application/json"].schema;
    const unknownField = Object.keys(body ?? {}).find((name) => !bodySchema?.properties[name]);
    const response = resolved(operation.responses[answer.status]);
    const isCommon = COMMON_STATUSES.includes(answer.status);
    const replySchema =
      response?.content?.["application/json"]?.schema ?? (isCommon && answer.json && components.schemas["basic-error"]);
    return [
      ...queryFaults,
      bodySchema && faultIn(bodySchema, body),
      unknownField && `no field ${unknownField}`,
      !response && !isCommon && `no status ${answer.status}`,
      replySchema ? faultIn(replySchema, answer.json) : answer.json !== undefined && "no body",
    ].flatMap((fault) => (fault ? `${product}: ${method} ${path}: ${fault}` : []));
  };
}

let checkers: Promise<ReturnType<typeof checkerOf>[]> | undefined;

/** Empty where every request and every reply is as GitHub describes it. */
export async function schemaFaults(exchanges: Exchange[]): Promise<string[]> {
  checkers ??= installed("github-schemas").then((folder) => PRODUCTS.map((product) => checkerOf(product, folder)));
  return (await checkers).flatMap((check) => exchanges.flatMap(check));
}
