import { destination, pino } from "pino";
import { maskFields } from "./mask-secrets";

// A full disk under the log must not end the server, nor fill its memory.
const output = destination({ fd: 2, sync: true, maxLength: 1024 * 1024 }).on("error", () => undefined);

/** A driver's error can quote the values that it was given. */
const streamWrite = (line: string): string => `${JSON.stringify(maskFields(JSON.parse(line)))}\n`;

/** Faults only, on standard error. Never give it a token, a link or a request's body. */
export const log = pino({ base: null, hooks: { streamWrite } }, output);
