import { useEffect } from "react";

const ASK_EVERY_MS = 3000;

/** Reloads once the server, having failed this page, serves it again. A fault in the browser alone never starts a loop. */
export function useReloadOnRecovery(): void {
  useEffect(() => {
    let [hasFailed, isShown] = [false, true];
    async function watch(): Promise<void> {
      while (isShown) {
        const reply = await fetch(location.href, { method: "HEAD", cache: "no-store" }).catch(() => null);
        if (reply?.ok) return hasFailed && isShown ? location.reload() : undefined;
        hasFailed = true;
        await new Promise((resolve) => setTimeout(resolve, ASK_EVERY_MS));
      }
    }
    void watch();
    return () => void (isShown = false);
  }, []);
}
