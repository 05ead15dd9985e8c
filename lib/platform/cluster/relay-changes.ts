import { setTimeout as sleep } from "node:timers/promises";
import { log } from "@/lib/base/log";
import { emitChange, relay, type Change } from "@/lib/platform/database/changes";
import { openBroadcast, type Broadcast } from "@/lib/platform/database/postgresql/broadcast";
import { SERVER_NAME } from "@/lib/platform/database/postgresql/session";
import { addChange, noNews, payloadsOf, readPayload } from "./news";

/** Changes gather for this long between two sends, so their number adds no statements. */
const LEAST_GAP_MS = 50;
const RETRY_MS = 500;
const BEAT_MS = 2000;
/** Counted in this server's own beats, not in time, so that its own outage makes nobody else look silent. */
const SILENT_AFTER_BEATS = 5;

export interface Relay {
  othersRun(): Promise<boolean>;
  stop(): Promise<void>;
}

/**
 * Passes changes between the servers of one PostgreSQL. They go out after the commit, because a NOTIFY inside it makes
 * all such commits take turns. Whenever one may have been lost, every reader reads again.
 */
export async function relayChanges(databaseUrl: string): Promise<Relay> {
  const beatsMissed = new Map<string, number>();
  const state = { news: noNews(), due: true, stopping: false, beatAt: 0, wake: (): void => undefined };

  function sendSoon(): void {
    state.due = true;
    state.wake();
  }

  function onPayload(payload: string): void {
    const heard = readPayload(payload);
    if (!heard || heard.from === SERVER_NAME) return;
    // A newcomer has to know this server, to notice if it falls silent.
    if (!beatsMissed.has(heard.from)) sendSoon();
    beatsMissed.set(heard.from, 0);
    heard.changes.forEach(emitChange);
  }

  /** A server that was killed or frozen may hold locks, and may have committed what it never told. */
  async function countBeat(broadcast: Broadcast): Promise<void> {
    state.beatAt = performance.now();
    for (const [server, missed] of beatsMissed) {
      beatsMissed.set(server, missed + 1);
      if (missed + 1 < SILENT_AFTER_BEATS) continue;
      beatsMissed.delete(server);
      emitChange(["anything"]);
      await broadcast.endTransactionsOf(server);
    }
  }

  async function send(broadcast: Broadcast): Promise<void> {
    const { news } = state;
    Object.assign(state, { news: noNews(), due: false });
    await broadcast.send(payloadsOf(SERVER_NAME, news)).catch((error: unknown) => {
      if (news.jobs.size + news.kinds.size > 0) addChange(state.news, ["anything"]);
      throw error;
    });
  }

  async function sendUntilStopped(broadcast: Broadcast): Promise<void> {
    for (;;) {
      const last = state.stopping;
      await send(broadcast);
      if (last) return;
      if (performance.now() - state.beatAt > BEAT_MS - LEAST_GAP_MS) await countBeat(broadcast);
      await sleep(LEAST_GAP_MS);
      if (!state.due) await new Promise<void>((resolve) => (state.wake = resolve));
    }
  }

  const connect = (): Promise<Broadcast> => openBroadcast(databaseUrl, { onPayload, onLost: sendSoon });

  async function reconnect(): Promise<Broadcast | null> {
    while (!state.stopping) {
      await sleep(RETRY_MS);
      const broadcast = await connect().catch(() => null);
      if (!broadcast) continue;
      emitChange(["anything"]);
      return broadcast;
    }
    return null;
  }

  let current: Broadcast | null = await connect();
  relay.send = (change: Change): void => {
    addChange(state.news, change);
    sendSoon();
  };
  const beating = setInterval(sendSoon, BEAT_MS);
  const running = (async () => {
    for (; current; current = await reconnect()) {
      await sendUntilStopped(current).catch((error: unknown) =>
        log.error(error, "Live updates from other servers are cut off. It keeps trying."),
      );
      await current.close();
    }
  })();

  return {
    othersRun: async () => (await current?.othersListen()) ?? false,
    stop() {
      clearInterval(beating);
      relay.send = null;
      state.stopping = true;
      sendSoon();
      return running;
    },
  };
}
