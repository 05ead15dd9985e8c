import { destination, pino } from "pino";

/** Faults only, on standard error. Never give it a token, a link or a request's body. */
export const log = pino({ base: null }, destination({ fd: 2, sync: true }));
