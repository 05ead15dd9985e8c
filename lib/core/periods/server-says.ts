import { statements } from "@/lib/base/statement";
import { serverNotes } from "@/lib/i18n/en/server-notes";

export const serverSays = statements("hostSays.server", serverNotes);
