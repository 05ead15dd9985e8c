import { randomUUID } from "node:crypto";
import { afterAll, afterEach, beforeAll } from "vitest";
import { publicUrl } from "@/lib/base/public-url";
import { liveChannels } from "@/lib/features/channels/read-channels";
import { removeChannel, channelInput, createChannel } from "@/lib/features/channels/save-channel";
import { sendNext } from "@/lib/features/outbox/send-next";
import { setSealingSecret } from "@/lib/platform/access/sealing";
import { ADMIN, useDatabase } from "./in-process";
import { startReceiver, type Receiver } from "./receiver";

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
