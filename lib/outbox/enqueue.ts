import type { Tx } from "@/lib/db/driver";
import type { Notice } from "./notice";

export const enqueue: (tx: Tx, notices: Notice[], now: Date) => Promise<void> = async () => undefined;
