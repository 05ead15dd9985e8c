import { maskCredentials, maskName } from "./mask-secrets";

/** Fields whose values are looked up and compared, so that two different ones must stay different. */
const NAME_FIELD =
  /^(?:jobs|period|to|names?|key|item|id|tags|calendar|node|line|stages?|lastNodeExecuted|emptiedOutputOf)$|(?:Id|Period|Stages?|Node|Runs)$/;

function masked(value: unknown, field: string, verbatim: readonly string[]): unknown {
  if (typeof value === "string") return NAME_FIELD.test(field) ? maskName(value) : maskCredentials(value);
  if (Array.isArray(value)) return value.map((each) => masked(each, field, verbatim));
  if (typeof value !== "object" || value === null || value instanceof Date) return value;
  const entries = Object.entries(value).map(([key, each]) =>
    // An input's ID is its address, which only people read.
    verbatim.includes(key) ? [key, each] : [maskName(key), masked(each, field === "input" ? "" : key, verbatim)],
  );
  return Object.fromEntries(entries);
}

/**
 * The one step between what others send and what is stored: it masks every string at any depth, keys too. So a new
 * field is masked without a word about it, and only those named in `verbatim` are not.
 */
export function maskFields<Value>(value: Value, verbatim: readonly string[] = []): Value {
  return masked(value, "", verbatim) as Value;
}
