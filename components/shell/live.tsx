import { usePathname, useRouter } from "next/navigation";
import { createContext, use, useEffect, useState, useSyncExternalStore, type ReactNode } from "react";
import { asFailure, callApi } from "@/components/ui/call-api";
import { followEvents } from "@/components/ui/event-stream";
import type { Chain } from "@/lib/protocol/chains";
import type { KindHealth } from "@/lib/protocol/health";
import type { WatcherHealth } from "@/lib/protocol/periods";

export interface Change {
  all: boolean;
  jobs: string[];
}

interface Connection {
  status: "connecting" | "live" | "lost" | "signed_out";
  watcher: WatcherHealth | null;
  health: KindHealth[];
}

interface Live extends Connection {
  listeners: Set<(change: Change) => void>;
}

// The server ticks every five seconds.
const SILENCE_MS = 16_000;

const CONNECTING: Connection = { status: "connecting", watcher: null, health: [] };
const LiveContext = createContext<Live>({ ...CONNECTING, listeners: new Set() });

function onVisibilityChange(notify: () => void): () => void {
  document.addEventListener("visibilitychange", notify);
  return () => document.removeEventListener("visibilitychange", notify);
}

async function whyLost(): Promise<Connection["status"]> {
  const failure = await callApi("GET", "/me").then(() => null, asFailure);
  return failure?.code === "unauthenticated" ? "signed_out" : "lost";
}

/** `watcher` is how it stood when the page was read, so that the first picture is not green before the stream opens. */
export function LiveProvider({ watcher, children }: { watcher: WatcherHealth; children: ReactNode }): ReactNode {
  const [connection, setConnection] = useState<Connection>({ ...CONNECTING, watcher: watcher.fresh ? null : watcher });
  const [listeners] = useState<Live["listeners"]>(() => new Set());
  const hidden = useSyncExternalStore(
    onVisibilityChange,
    () => document.hidden,
    () => false,
  );
  // A browser allows six connections to a host. Of the hidden tabs only Triage keeps one, for the count in its title.
  const wanted = usePathname() === "/" || !hidden;

  useEffect(() => {
    if (!wanted) return;
    const stop = followEvents({
      path: "/events",
      silenceMs: SILENCE_MS,
      on: {
        tick: (watcher: WatcherHealth) => setConnection((last) => ({ ...last, status: "live", watcher })),
        health: (health: KindHealth[]) => setConnection((last) => ({ ...last, health })),
        change: (change: Change) => listeners.forEach((listener) => listener(change)),
      },
      onLost: async () => {
        setConnection((last) => (last.status === "signed_out" ? last : { ...last, status: "lost" }));
        const status = await whyLost();
        // Into the sign-in form, so that nothing stays on the screen of someone who was removed.
        if (status === "signed_out") location.reload();
        setConnection((last) => (last.status === "lost" ? { ...last, status } : last));
      },
    });
    return () => {
      stop();
      setConnection(CONNECTING);
    };
  }, [wanted, listeners]);

  return <LiveContext value={{ ...connection, listeners }}>{children}</LiveContext>;
}

export function useLive(): Live {
  return use(LiveContext);
}

const ONE_JOB_GAP_MS = 400;
const ALL_JOBS_GAP_MS = 1500;
const SELDOM_GAP_MS = 15_000;
// A batch at work reports twice a second, perhaps for hours. After this many refreshes in a row, the longer gap holds.
const MOST_QUICK_REFRESHES = 5;
const QUIET_MS = 2 * ALL_JOBS_GAP_MS;
// Some things change with time alone: an answer lapses, an agent goes quiet.
const IDLE_MS = 20_000;

interface RefreshProps {
  job?: string;
  chain?: Chain | null;
  /** For a page that is costly to read. */
  seldom?: boolean;
}

/** Reads the page again when the job or one of its chain changes, or any job where none is named. */
export function LiveRefresh({ job, chain, seldom }: RefreshProps): null {
  const router = useRouter();
  const { status, listeners } = useLive();
  // As text, because each read of the page brings a new list.
  const shown = JSON.stringify([job, ...(chain?.nodes.map((node) => node.job) ?? [])]);

  useEffect(() => {
    // With the server away, a refresh would replace the page by the browser's error page.
    if (status !== "live") return;
    const watched = new Set<string>(JSON.parse(shown));
    let inARow = 0;
    let refreshedAt = -Infinity;
    let timer: ReturnType<typeof setTimeout>;

    function refresh(): void {
      inARow = performance.now() - refreshedAt < QUIET_MS ? inARow + 1 : 0;
      refreshedAt = performance.now();
      timer = setTimeout(refresh, IDLE_MS);
      router.refresh();
    }

    function onChange({ all, jobs }: Change): void {
      if (job !== undefined && !all && !jobs.some((changed) => watched.has(changed))) return;
      const gap = job === undefined || inARow >= MOST_QUICK_REFRESHES ? ALL_JOBS_GAP_MS : ONE_JOB_GAP_MS;
      clearTimeout(timer);
      timer = setTimeout(refresh, Math.max(0, refreshedAt + (seldom ? SELDOM_GAP_MS : gap) - performance.now()));
    }

    // Something may have happened before we listened: while reconnecting, or since the Back button's copy was made.
    timer = setTimeout(refresh, ONE_JOB_GAP_MS);
    listeners.add(onChange);
    return () => {
      listeners.delete(onChange);
      clearTimeout(timer);
    };
  }, [job, shown, seldom, status, listeners, router]);

  return null;
}
