import type { Decline } from "@/lib/protocol/orders";

/** Why this host will not carry out an order. The message goes to the server, so it holds no argument and no value. */
export class Declined extends Error {
  constructor(
    readonly decline: Decline,
    message: string,
  ) {
    super(message);
  }
}
