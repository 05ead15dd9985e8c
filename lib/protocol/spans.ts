/** After a long outage, one row stands for the older missed times of one day. It is named after the last of them. */
export interface SpanView {
  count: number;
  /** The first of its periods, and that one's scheduled time. */
  from: string;
  fromAt: string;
  /** The last of its periods. */
  to: string;
}
