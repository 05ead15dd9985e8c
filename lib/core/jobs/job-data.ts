import { hasRole } from "@/lib/platform/access/actor";
import type { Actor } from "@/lib/protocol/access";
import { DEFAULT_KEY } from "@/lib/rules/decision/report";

/** What a job printed or keeps. It can hold business data, and secrets that no rule knows. */
const JOB_DATA: Record<string, null | undefined> = { log: undefined, output: null, notepad: null, ids: undefined };

/** A keyed effect is an item, and its key an item's ID. */
const isKeyed = ({ key = DEFAULT_KEY }: { key?: string }): boolean => key !== DEFAULT_KEY;

function field(key: string, value: unknown): unknown {
  if (Object.hasOwn(JOB_DATA, key)) return JOB_DATA[key];
  return key === "effects" && Array.isArray(value) ? value.filter((effect) => !isKeyed(effect)) : without(value);
}

function without(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(without);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, field(key, each)]));
}

/** A view as its reader may see it: logs, a source's outputs, notepads and items' IDs are for responders and the job itself. */
export function forReader<View>(reader: Actor, view: View): View {
  return reader.kind === "job" || hasRole(reader, "responder") ? view : (without(view) as View);
}
