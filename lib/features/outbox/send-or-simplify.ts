import { setTimeout } from "node:timers/promises";
import { publicUrl } from "@/lib/base/public-url";
import { leastGapMs } from "@/lib/features/channels/registry";
import { sendToChannel } from "@/lib/features/channels/send";
import type { Locale } from "@/lib/i18n/locales";
import { translator } from "@/lib/i18n/translator";
import type { Channel } from "@/lib/platform/database/driver";
import type { Message, SendOutcome } from "@/lib/protocol/message";
import type { Lease } from "./lease";

export const MOST_REFUSALS = 3;

/** `simplifiedFor` is why the whole message was refused, where a plainer one arrived in its place. */
export type Attempt = SendOutcome & { simplifiedFor?: string };

/** The second holds none of a job's text, because the title and the link both name the job. */
function plainerForms(message: Message, locale: Locale): Message[] {
  const t = translator(locale);
  const front = { url: `${publicUrl.value}/`, label: t("digests.openTriage") };
  return [
    { ...message, lines: [] },
    { ...message, lines: [], title: t("digests.refused"), link: front },
  ];
}

const isRefused = (outcome: SendOutcome): outcome is Extract<SendOutcome, { outcome: "refused" }> =>
  outcome.outcome === "refused" && !outcome.final;

/** The whole message always goes first: the refusals may have been the fault of settings that are now mended. */
export async function sendOrSimplify(channel: Channel, { message, row }: Lease, locale: Locale): Promise<Attempt> {
  const whole = await sendToChannel(channel, message);
  if (!isRefused(whole) || row.attempts + 1 < MOST_REFUSALS) return whole;
  for (const plainer of plainerForms(message, locale)) {
    await setTimeout(leastGapMs(channel.kind));
    const outcome = await sendToChannel(channel, plainer);
    if (!isRefused(outcome)) return { ...outcome, simplifiedFor: whole.cause };
  }
  return whole;
}
