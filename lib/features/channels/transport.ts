import { z } from "zod";
import { label } from "@/lib/base/fields";
import { invalid, saying } from "@/lib/base/invalid";
import { channelError } from "@/lib/i18n/en/channel-errors";
import { isLinkLocal } from "@/lib/platform/outgoing/link-local";
import type { SettingField, Message, SendOutcome } from "@/lib/protocol/channels";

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

export const NOT_LINK_LOCAL = saying(channelError("linkLocalNotAllowed"));

export const webAddress = label(2000)
  .pipe(z.url({ protocol: /^https?$/, ...saying(invalid("notWebAddress")) }))
  .refine((url) => !URL.canParse(url) || !isLinkLocal(new URL(url).hostname), NOT_LINK_LOCAL);

/** Where a service with a fixed address is reached. It is shown again, so it may hold no secret. */
export function baseAddress(usual: string): z.ZodType<string> {
  return webAddress
    .refine((url) => !/[@?#]/.test(url), saying(channelError("addressAlone")))
    .transform((url) => url.replace(/\/+$/, ""))
    .default(usual);
}

/** It goes into a header. */
export const accessToken = label(500).regex(/^[!-~]*$/, saying(channelError("badToken")));

export function originOf(url: string): string {
  return new URL(url).origin;
}
