import type { Author } from "@/lib/decision/types";

export type HandoffStatus = "open" | "accepted" | "withdrawn";

export interface HandoffView {
  id: string;
  status: HandoffStatus;
  from: Author;
  to: Author;
  /** What would allow a resume. */
  condition: string;
  createdAt: string;
  endedAt: string | null;
}
