import type { OnceFailure } from "./api";

export class Refusal extends Error {
  override readonly name = "Refusal";
}

export class OnceError extends Error {
  override readonly name = "OnceError";

  constructor(
    readonly code: OnceFailure,
    message: string,
    options?: { cause?: unknown },
  ) {
    super(message, options);
  }
}
