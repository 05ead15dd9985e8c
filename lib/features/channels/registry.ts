import type { ChannelKind, FieldsByKind } from "@/lib/protocol/channels";
import { chatwork } from "./kinds/chatwork";
import { discord } from "./kinds/discord";
import { email } from "./kinds/email";
import { ntfy } from "./kinds/ntfy";
import { pagerduty } from "./kinds/pagerduty";
import { slack } from "./kinds/slack";
import { teams } from "./kinds/teams";
import { webhook } from "./kinds/webhook";
import type { Transport } from "./transport";

const TRANSPORTS: Record<ChannelKind, Transport> = {
  email,
  slack,
  discord,
  teams,
  chatwork,
  ntfy,
  pagerduty,
  webhook,
};

export const CHANNEL_KINDS = Object.keys(TRANSPORTS) as ChannelKind[];

export function transportOf(kind: string): Transport {
  return TRANSPORTS[kind as ChannelKind];
}

/** The time to leave between two messages to one channel. */
export function leastGapMs(kind: string): number {
  return transportOf(kind).leastGapMs;
}

/** Whether each key that was opened there needs a recovery of its own, with the same key. */
export function tracksIncidents(kind: string): boolean {
  return transportOf(kind).tracksIncidents ?? false;
}

export function fieldsByKind(): FieldsByKind {
  return Object.fromEntries(CHANNEL_KINDS.map((kind) => [kind, transportOf(kind).fields])) as FieldsByKind;
}
