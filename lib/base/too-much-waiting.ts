import { Problem } from "./errors";

/** Of one token, person or ping address, on one server. */
export const MOST_REQUESTS_WAITING = 2000;

export function tooMuchWaiting(): Problem {
  const message =
    "This token or address has too much waiting already, so nothing of this request was done. Send it again in a moment.";
  return new Problem("too_many", message, [], 1);
}
