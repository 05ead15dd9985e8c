import { usePathname } from "next/navigation";
import { createContext, type ReactNode, use, useEffect, useState, useSyncExternalStore } from "react";
import { asFailure, callApi } from "@/components/api/call-api";
import type { WatcherHealth } from "@/lib/periods/views";
import { type Change, followEvents } from "./event-stream";

interface Connection {
  status: "connecting" | "live" | "lost" | "signed_out";
  watcher: WatcherHealth | null;
}

interface Live extends Connection {
  listeners: Set<(change: Change) => void>;
}

const CONNECTING: Connection = { status: "connecting", watcher: null };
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
      onTick: (watcher) => setConnection({ status: "live", watcher }),
      onChange: (change) => listeners.forEach((listener) => listener(change)),
      onLost: async () => {
        setConnection((last) => (last.status === "signed_out" ? last : { ...last, status: "lost" }));
        const status = await whyLost();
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
