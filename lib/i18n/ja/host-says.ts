import type { hostSays as english } from "../en/host-says";
import { outcomeDoubts } from "./outcome-doubts";
import { serverNotes } from "./server-notes";
import type { Translation } from "./translation";

export const hostSays: Translation<typeof english> = {
  joined: "{first}{separator}{rest}",
  outcome: outcomeDoubts,
  server: serverNotes,
};
