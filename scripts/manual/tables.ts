// The manual's tables of commands, fields, settings and routes, read from the code that defines them.
import type { Command, Option } from "commander";
import { z } from "zod";
import { wholeProgram } from "@/lib/entry/cli/whole-program";
import type { BuiltInExample } from "@/lib/entry/server/built-in-example";
import { serverVariables } from "@/lib/entry/server/config";
import { limitVariables } from "@/lib/entry/server/limits";
import { routeTable } from "@/lib/entry/server/routes/table";
import { alertVariables } from "@/lib/features/alerts/delays";
import { retentionVariables } from "@/lib/features/retention/retention";
import { accessVariables } from "@/lib/platform/access/settings";
import { paging } from "@/lib/platform/database/paging";
import type { Route } from "@/lib/platform/http/route";
import { defaultDefinition, GUARDED_FIELDS, jobInput } from "@/lib/protocol/job-definition";
import { recordSchema } from "@/lib/protocol/record-schema";
import { configJsonSchema } from "@/lib/runner/config/json-schema";

type JsonSchema = z.core.JSONSchema.JSONSchema;

const code = (text: string): string => `\`${text}\``;

function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line)].join("\n");
}

/** A help text as a sentence. Markdown would take `<name>` for a tag, and `*` for emphasis. */
function sentence(text: string): string {
  const escaped = text.replace(/`[^`]*`|[<*]/g, (found) => (found.length > 1 ? found : `\\${found}`));
  return escaped
    .replace(/^[a-z]+(?=[ ,'])/, (word) => word.charAt(0).toUpperCase() + word.slice(1))
    .replace(/\.?$/, ".");
}

function runnableCommands(parent: Command): Command[] {
  return parent.commands.flatMap((command) => (command.commands.length > 0 ? runnableCommands(command) : [command]));
}

function nameOf(command: Command): string {
  return command.parent?.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name();
}

function commandTable(): string {
  const rows = runnableCommands(wholeProgram()).map((command) => {
    const help = command.createHelp();
    const usages = help.commandUsage(command).split("\n");
    // A shorter description only repeats the operand's name.
    const operands = command.registeredArguments.filter(({ description }) => description.split(" ").length > 4);
    return [
      usages.map((usage) => code(usage.replace(/^\s*resumegate | \[options\]/g, ""))).join(", "),
      [
        sentence(command.description()),
        ...operands.map((operand) => sentence(`${code(operand.name())}: ${withChoices(operand)}`)),
      ].join(" "),
    ];
  });
  return table(["command", "what it does"], rows);
}

function withChoices(given: Pick<Option, "description" | "argChoices" | "defaultValue">): string {
  const { description, argChoices, defaultValue } = given;
  const unset = defaultValue === undefined ? "" : ` (default: ${String(defaultValue)})`;
  return description + unset + (argChoices ? `. One of ${argChoices.map(code).join(", ")}` : "");
}

function optionTables(): string {
  const firstUsers = new Map<string, string>();
  const commands = runnableCommands(wholeProgram()).filter(({ options }) => options.length > 0);
  const sections = commands.map((command) => {
    const rows = command.options.map((option) => {
      const meaning = sentence(withChoices(option));
      const earlier = firstUsers.get(meaning);
      if (!earlier) firstUsers.set(meaning, nameOf(command));
      return [code(option.flags), earlier ? `As for ${code(earlier)}.` : meaning];
    });
    return `### ${nameOf(command)}\n\n${table(["option", "meaning"], rows)}`;
  });
  return sections.join("\n\n");
}

function jsonSchemaOf(schema: z.ZodType): JsonSchema {
  const { $ref, $defs, ...json } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return $defs?.[$ref?.replace("#/$defs/", "") ?? ""] ?? json;
}

function fieldsOf({ properties = {} }: JsonSchema): [string, JsonSchema][] {
  return Object.entries(properties) as [string, JsonSchema][];
}

function fieldTable(header: string, fields: [string, JsonSchema][], defaults: object = {}): string {
  const rows = fields.map(([name, { description }]) => {
    if (!description) throw new Error(`${name} has no description. Give it one in its schema.`);
    const unset = defaultText(Object.getOwnPropertyDescriptor(defaults, name)?.value);
    return [code(name), unset ? `${description} Default: ${unset}.` : description];
  });
  return table([header, "meaning"], rows);
}

/** Null for what is off or empty. */
function defaultText(value: unknown): string | null {
  if (Array.isArray(value)) return value.map(({ name }: { name: string }) => code(name)).join(", ") || null;
  if (typeof value === "number") return String(value);
  if (!value) return null;
  return code(typeof value === "string" ? value : JSON.stringify(value, (_key, inner: unknown) => inner ?? undefined));
}

/** The schema of what the list or the map in this field holds. */
function entriesOf(schema: JsonSchema, field: string): JsonSchema {
  const { items, additionalProperties } = schema.properties?.[field] as JsonSchema;
  return (items ?? additionalProperties) as JsonSchema;
}

function inputNames({ query, body, bodyShape }: Route): string {
  const namesOf = (schema: z.ZodType | undefined): string[] => {
    const json = schema ? jsonSchemaOf(schema) : {};
    return fieldsOf(json).map(([name]) => (json.required?.includes(name) ? name : `${name}?`));
  };
  const parameters = namesOf(query)
    .map((name) => name.replace("?", ""))
    .filter((name) => !(name in paging.shape));
  const fields = namesOf(bodyShape ?? body);
  const isJobDefinition = Object.keys(jobInput.shape).every((name) => fields.includes(`${name}?`));
  return (
    (parameters.length > 0 ? `?${parameters.join("&")}` : "") +
    (fields.length > 0 && !isJobDefinition ? ` {${fields.join(", ")}}` : "")
  );
}

/** From the least privileged to the most. */
const CALLERS = {
  public: "No token",
  anyone: "Any token",
  assistant: "Assistant token",
  viewer: "Viewer",
  responder: "Responder",
  lead: "Lead",
  admin: "Admin",
};

function callersOf({ who, jobToken, wallToken, assistantToken }: Route): string {
  const tokens = [jobToken && "job token", wallToken && "wall token", assistantToken && "assistant token"];
  return [CALLERS[who], ...tokens.filter(Boolean)].join(" or ");
}

function routeTables(): string {
  const routes = routeTable({ stopping: new AbortController().signal, example: {} as BuiltInExample });
  // Each ping address takes every method, and its own page says so.
  const listed = routes.filter(({ ping, method }) => !ping || method === "POST");
  const headings = Object.keys(CALLERS).flatMap((who) =>
    listed
      .filter((route) => route.who === who)
      .map(callersOf)
      .sort(),
  );
  const sections = [...new Set(headings)].map((callers) => {
    const rows = listed
      .filter((route) => callersOf(route) === callers)
      .map((route) => [
        code(`${route.method} ${route.path.replace("/api/v1", "")}${inputNames(route)}`),
        sentence(route.summary),
      ]);
    return `## ${callers}\n\n${table(["route", "what it does"], rows)}`;
  });
  return sections.join("\n\n");
}

function settingTable(): string {
  const schemas = [serverVariables, accessVariables, alertVariables, retentionVariables, limitVariables];
  const fields = schemas.flatMap((schema) => fieldsOf(jsonSchemaOf(schema)));
  return fieldTable("variable", fields, Object.assign({}, ...schemas.map((schema) => schema.parse({}))) as object);
}

export function manualTables(): Record<string, string> {
  const file = configJsonSchema();
  const job = entriesOf(file, "jobs");
  const drill = job.properties?.drill as JsonSchema;
  const jobDefaults = { ...defaultDefinition(new Date()), since: null };
  return {
    commands: commandTable(),
    options: optionTables(),
    routes: routeTables(),
    settings: settingTable(),
    "job-fields": fieldTable("field", fieldsOf(jsonSchemaOf(jobInput)), jobDefaults),
    "guarded-fields": `${GUARDED_FIELDS.map(code).join(", ")}.`,
    "record-fields": fieldTable("field", fieldsOf(jsonSchemaOf(recordSchema))),
    "file-fields": fieldTable("at the top", fieldsOf(file)),
    "file-job-fields": fieldTable(
      "in a job",
      fieldsOf(job).filter(([name]) => name === "stages" || !(name in jobInput.shape)),
    ),
    "file-stage-fields": fieldTable("in a stage", fieldsOf(entriesOf(job, "stages"))),
    "drill-fields": fieldTable("field", [...fieldsOf(drill), ...fieldsOf(entriesOf(drill, "destinations"))]),
  };
}
