/** A time in which no server was watching. */
export interface UnwatchedSpan {
  from: string;
  to: string;
}
