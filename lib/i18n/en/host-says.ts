import { outcomeDoubts } from "./outcome-doubts";
import { serverNotes } from "./server-notes";

/** What the product itself says about a run. Each part has its own file, so that a bundle takes only what it says. */
export const hostSays = {
  joined: "{first}{separator}{rest}",
  outcome: outcomeDoubts,
  server: serverNotes,
} as const;
