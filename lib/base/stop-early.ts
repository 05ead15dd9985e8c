import { z } from "zod";

// Zod checks every item of a list and keeps every error, so a few megabytes of wrong items cost seconds and a gigabyte.

const ENOUGH_ERRORS = 20;

function list(schema: z.ZodArray): z.ZodType {
  const item = stopEarly(schema.element as z.ZodType);
  const checks = (schema.def.checks ?? []) as z.core.$ZodChecks[];
  const most = checks.map(({ _zod: { def } }) => (def.check === "max_length" ? def.maximum : Infinity));
  return z.preprocess(
    (sent, context) => {
      if (!Array.isArray(sent)) return sent;
      // One item too many is all that the list's own check needs.
      const items: unknown[] = sent.slice(0, Math.min(sent.length, ...most) + 1);
      for (let at = 0; at < items.length && context.issues.length < ENOUGH_ERRORS; at++) {
        const { data, error } = item.safeParse(items[at]);
        items[at] = data;
        for (const issue of error?.issues.slice(0, ENOUGH_ERRORS) ?? [])
          context.issues.push({ ...issue, input: undefined, path: [at, ...issue.path] } as z.core.$ZodRawIssue);
      }
      return items;
    },
    schema.clone({ ...schema.def, element: z.unknown() }),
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

/** A schema that takes and gives the same, but leaves each list at its first few errors. */
export function stopEarly<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> {
  const bounded = made.get(schema) ?? (schema instanceof z.ZodArray ? list(schema) : withParts(schema));
  made.set(schema, bounded);
  return bounded as z.ZodType<z.output<Schema>>;
}
