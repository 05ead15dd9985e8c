import { randomUUID } from "node:crypto";
import { afterAll, afterEach, beforeAll } from "vitest";
import { setSealingSecret } from "@/lib/access/sealing";
import { liveChannels } from "@/lib/channels/live-channels";
import { removeChannel } from "@/lib/channels/remove-channel";
import { channelInput, createChannel } from "@/lib/channels/save-channel";
import { sendNext } from "@/lib/outbox/send-next";
import { publicUrl } from "@/lib/public-url";
import { ADMIN, useDatabase } from "./in-process";
import { type Receiver, startReceiver } from "./receiver";

/** The outbox in the test's own process, with a real receiver, a clock to set, and no channel left from the last test. */
export function useOutbox(start: string) {
  const outbox = {
    ...useDatabase(),
    now: new Date(start),
    receiver: undefined as unknown as Receiver,
    /** A webhook, unless `other` gives another kind and its settings. */
    async channel(name: string, rules = {}, other = {}) {
      const input = channelInput.parse({ ...outbox.receiver.channel(name, rules), ...other });
      const { id } = await createChannel(ADMIN, input, outbox.now);
      return (await liveChannels()).find((channel) => channel.id === id)!;
    },
    /** Moves the clock on, and sends all that can go at that time. */
    async after(seconds: number) {
      outbox.now = new Date(outbox.now.getTime() + seconds * 1000);
      for (const channel of await liveChannels()) while ((await sendNext(channel, () => outbox.now)).attempted);
    },
  };
  beforeAll(async () => {
    setSealingSecret(randomUUID());
    publicUrl.value = "https://resumegate.example.com";
    outbox.receiver = await startReceiver();
  });
  afterEach(async () => {
    for (const { id } of await liveChannels()) await removeChannel(ADMIN, id, outbox.now);
    Object.assign(outbox.receiver, { requests: [], answer: () => ({ status: 200 }) });
  });
  afterAll(() => outbox.receiver.stop());
  return outbox;
}
