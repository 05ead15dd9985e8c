/** An error's words. `fetch` hides its own behind "fetch failed", and an AggregateError has none. */
export function causeOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return causeOf(error.errors[0]);
  if (error instanceof TypeError && error.cause) return causeOf(error.cause);
  return error instanceof Error ? error.message : String(error);
}
