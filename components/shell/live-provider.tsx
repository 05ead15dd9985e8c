import { usePathname } from "next/navigation";
import { createContext, use, useEffect, useState, useSyncExternalStore, type ReactNode } from "react";
import { asFailure, callApi } from "@/components/ui/call-api";
import { followEvents } from "@/components/ui/event-stream";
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

export function LiveProvider({ children }: { children: ReactNode }): ReactNode {
  const [connection, setConnection] = useState(CONNECTING);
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
