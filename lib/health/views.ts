export interface PartHealth {
  kind: "watcher" | "sender" | "channel" | "agent" | "source" | "dead_mans_switch";
  /** Null where there is only one of its kind. */
  name: string | null;
  /** `unknown` until it has been heard from. */
  status: "unknown" | "ok" | "error";
  /** Its last good sign. */
  at: string | null;
  cause: string | null;
}
