import type { z } from "zod";
import type { SettingField } from "@/lib/protocol/channels";
import type { Message, SendOutcome } from "@/lib/protocol/message";

export type Settings = Record<string, unknown>;

/** One kind of channel. */
export interface Transport<Own extends Settings = Settings> {
  settings: z.ZodType<Own>;
  /** What the form asks for, in order. A setting that is not listed here is never shown. */
  fields: SettingField[];
  /** Who receives the secrets. It is shown to admins, and when it changes they must give the secrets again. */
  host(settings: Own): string;
  leastGapMs: number;
  /** The service keeps an incident for each key, which only a recovery with that key closes. */
  tracksIncidents?: true;
  send(settings: Own, message: Message): Promise<SendOutcome>;
}

/** Infers the type of the settings from their schema. */
export function transport<Own extends Settings>(kind: Transport<Own>): Transport<Own> {
  return kind;
}

/** For one attempt, from the first look-up to the last byte. */
export const SEND_SECONDS = 10;
