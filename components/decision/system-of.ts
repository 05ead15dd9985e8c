import { SOURCES } from "@/lib/connectors/registry";
import type { OrderView } from "@/lib/protocol/orders";

/** The name of the source that is asked to carry the order out, if one is. */
export function systemOf({ via }: Pick<OrderView, "via">): string | null {
  return via === "hermes" || via === "n8n" ? SOURCES[via].title : null;
}
