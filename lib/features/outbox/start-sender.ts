import { setMaxListeners } from "node:events";
import { namedTasks, rest } from "@/lib/base/background";
import { liveChannels, type LiveChannel } from "@/lib/features/channels/read-channels";
import { write } from "@/lib/platform/database/database";
import { sendNext } from "./send-next";

const PASS_EVERY_MS = 500;
const PROVE_EVERY_MS = 5000;
const REST_AFTER_FAULT_MS = 5000;
const LONGEST_REST_MS = 5000;
const REST_MS_PER_ROW = 0.5;

const clock = (): Date => new Date();

/** Gives the function that stops it. Each channel has a task of its own, so one that hangs delays no other. */
export function startSender(storeSummary: (channel: LiveChannel, now: Date) => Promise<void>): () => Promise<void> {
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const tasks = namedTasks(
    (name) => `The sender failed at ${name}. It keeps trying.`,
    () => rest(REST_AFTER_FAULT_MS, stopping.signal),
  );

  async function drain(channel: LiveChannel): Promise<void> {
    let turn = await sendNext(channel, clock);
    while (turn.attempted && !stopping.signal.aborted) turn = await sendNext(channel, clock);
    // Thousands of held messages are not worth reading twice a second.
    if (turn.waiting > 0) await rest(Math.min(turn.waiting * REST_MS_PER_ROW, LONGEST_REST_MS), stopping.signal);
  }

  let provedAt = 0;
  async function pass(): Promise<void> {
    const channels = await liveChannels();
    for (const channel of channels) tasks.begin(`channel ${channel.id}`, () => drain(channel));
    if (Math.abs(Date.now() - provedAt) < PROVE_EVERY_MS) return;
    provedAt = Date.now();
    for (const channel of channels) tasks.begin(`summary ${channel.id}`, () => storeSummary(channel, clock()));
    await write((tx) => {
      const at = clock();
      return tx.senderPass.upsert({ where: { id: 1 }, create: { id: 1, at }, update: { at } });
    });
  }

  tasks.begin("its pass", pass);
  const timer = setInterval(() => tasks.begin("its pass", pass), PASS_EVERY_MS);
  return async () => {
    clearInterval(timer);
    stopping.abort();
    await tasks.allEnded();
  };
}
