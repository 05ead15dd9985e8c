import { hasRole } from "@/lib/platform/access/actor";
import type { Actor } from "@/lib/protocol/access";

/** What a job printed or keeps. It can hold business data, and secrets that no rule knows. */
const JOB_DATA: Record<string, null | undefined> = { log: undefined, output: null, notepad: null };

function without(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(without);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, each]) => [key, Object.hasOwn(JOB_DATA, key) ? JOB_DATA[key] : without(each)]),
  );
}

/** A view as its reader may see it: logs, a source's outputs and notepads are for responders and the job itself. */
export function forReader<View>(reader: Actor, view: View): View {
  return reader.kind === "job" || hasRole(reader, "responder") ? view : (without(view) as View);
}
