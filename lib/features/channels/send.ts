import { because } from "@/lib/base/cause";
import { log } from "@/lib/base/log";
import { channelError } from "@/lib/i18n/en/channel-errors";
import type { Channel } from "@/lib/platform/database/driver";
import type { Message, SendOutcome } from "@/lib/protocol/channels";
import { transportOf } from "./registry";
import { storedSettings } from "./stored-settings";

/** One attempt, of at most `SEND_SECONDS`. It never throws. */
export async function sendToChannel(channel: Channel, message: Message): Promise<SendOutcome> {
  try {
    if (channel.removedAt) return { outcome: "refused", ...because(channelError("removed")) };
    const settings = storedSettings(channel);
    if (!settings) return { outcome: "refused", ...because(channelError("unreadable")) };
    return await transportOf(channel.kind).send(settings, message);
  } catch (error) {
    // Only the error's name: its message and fields could hold the address.
    const name = error instanceof Error ? error.name : typeof error;
    log.error({ channel: channel.id, kind: channel.kind, name }, "A message could not be made ready for its channel.");
    return { outcome: "failed", ...because(channelError("ownFault", { name })) };
  }
}
