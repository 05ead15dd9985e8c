import { z } from "zod";

// Zod checks every item of a list and keeps every error, so a few megabytes of wrong items cost seconds and a gigabyte.

const ENOUGH_ERRORS = 20;

type Key = string | number;

/** Checks items until enough is wrong to tell the sender, and adds the errors to `context`. */
function parseItems(keys: Iterable<Key>, parse: (key: Key) => z.ZodError | undefined, context: z.RefinementCtx): void {
  for (const key of keys) {
    for (const issue of parse(key)?.issues ?? [])
      context.issues.push({ ...issue, input: undefined, path: [key, ...issue.path] } as z.core.$ZodRawIssue);
    if (context.issues.length >= ENOUGH_ERRORS) return;
  }
}

function list(schema: z.ZodArray): z.ZodType {
  const item = stopEarly(schema.element as z.ZodType);
  const checks = (schema.def.checks ?? []) as z.core.$ZodChecks[];
  const most = checks.map(({ _zod: { def } }) => (def.check === "max_length" ? def.maximum : Infinity));
  return z.preprocess(
    (sent, context) => {
      if (!Array.isArray(sent)) return sent;
      // One item too many is all that the list's own check needs.
      const items: unknown[] = sent.slice(0, Math.min(sent.length, ...most) + 1);
      const parse = (at: Key): z.ZodError | undefined => {
        const { data, error } = item.safeParse(items[at as number]);
        items[at as number] = data;
        return error;
      };
      parseItems(items.keys(), parse, context);
      return items;
    },
    schema.clone({ ...schema.def, element: z.unknown() }),
  );
}

function map(schema: z.ZodRecord): z.ZodType {
  const [keyType, valueType] = [schema.keyType as z.ZodType, stopEarly(schema.valueType as z.ZodType)];
  return z.preprocess(
    (sent, context) => {
      if (typeof sent !== "object" || sent === null || Array.isArray(sent)) return sent;
      const values = { ...sent } as Record<Key, unknown>;
      const parse = (key: Key): z.ZodError | undefined => {
        const { data, error } = valueType.safeParse(values[key]);
        values[key] = data;
        return keyType.safeParse(key).error ?? error;
      };
      parseItems(Object.keys(values), parse, context);
      return values;
    },
    schema.clone({ ...schema.def, valueType: z.unknown() }),
  );
}

function withParts(schema: z.ZodType): z.ZodType {
  const bound = (part: unknown): unknown =>
    part instanceof z.ZodType ? stopEarly(part) : Array.isArray(part) ? part.map(bound) : part;
  const boundEach = (parts: object): object =>
    Object.fromEntries(Object.entries(parts).map(([name, part]) => [name, name === "checks" ? part : bound(part)]));
  const shape = schema instanceof z.ZodObject && { shape: boundEach(schema.shape) };
  return schema.clone({ ...boundEach(schema.def), ...shape } as typeof schema.def);
}

const made = new WeakMap<z.ZodType, z.ZodType>();

/** A schema that takes and gives the same, but leaves each list and map at its first few errors. */
export function stopEarly<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> {
  const bounded =
    made.get(schema) ??
    (schema instanceof z.ZodArray ? list(schema) : schema instanceof z.ZodRecord ? map(schema) : withParts(schema));
  made.set(schema, bounded);
  return bounded as z.ZodType<z.output<Schema>>;
}
