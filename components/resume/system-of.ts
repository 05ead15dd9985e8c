import type { OrderView } from "@/lib/resumes/views";
import { SOURCES } from "@/lib/sources/registry";

/** The name of the source that is asked to carry the order out, if one is. */
export function systemOf({ via }: Pick<OrderView, "via">): string | null {
  return via === "hermes" || via === "n8n" ? SOURCES[via].title : null;
}
