import { createContext, type ReactNode, use, useEffect, useState } from "react";

const TICK_MS = 5000;
const Now = createContext(0);

/** The server's time, kept going in the browser, so that a wrong clock on a laptop does not change an age. */
export function Clock({ serverNow, children }: { serverNow: number; children: ReactNode }): ReactNode {
  const [now, setNow] = useState(serverNow);
  useEffect(() => {
    const ahead = serverNow - Date.now();
    const timer = setInterval(() => setNow(Date.now() + ahead), TICK_MS);
    return () => clearInterval(timer);
  }, [serverNow]);
  return <Now value={Math.max(now, serverNow)}>{children}</Now>;
}

export function useNow(): number {
  return use(Now);
}
