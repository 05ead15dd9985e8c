import type { Author } from "@/lib/rules/decision/types";

/** What an AI assistant says that it saw. It neither answers nor blocks. */
export interface AssistantFinding {
  id: string;
  /** The question that it bears on, which may no longer be asked. Null for the stop as a whole. */
  item: string | null;
  text: string;
  /** The assistant's token. */
  by: Author & { kind: "assistant" };
  at: string;
  /** The version that the assistant had read. */
  version: number;
  /** Set once the facts have changed, or it is older than an answer may be. */
  outdated: "new_facts" | "lapsed" | null;
}
