import { textOf, type Phrase } from "@/lib/base/statement";

/** An error whose words may go to the server, and so to a page. */
export class StatedError extends Error {
  constructor(
    readonly phrase: Phrase,
    options?: ErrorOptions,
  ) {
    super(textOf(phrase), options);
  }
}

export function phraseOf(error: unknown): Phrase {
  return error instanceof StatedError ? error.phrase : causeOf(error);
}

/** An error's words. `fetch` hides its own behind "fetch failed", and an AggregateError has none. */
export function causeOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return causeOf(error.errors[0]);
  if (error instanceof TypeError && error.cause) return causeOf(error.cause);
  return error instanceof Error ? error.message : String(error);
}
