import { useRouter } from "next/navigation";
import { useEffect } from "react";
import { type Change, useLive } from "./live-provider";

const ONE_JOB_GAP_MS = 400;
const ALL_JOBS_GAP_MS = 1500;
// Some things change with time alone: an answer lapses, an agent goes quiet.
const IDLE_MS = 20_000;

/** Reads the page again when the job changes, or any job where none is named. */
export function LiveRefresh({ job }: { job?: string }): null {
  const router = useRouter();
  const { status, listeners } = useLive();

  useEffect(() => {
    // With the server away, a refresh would replace the page by the browser's error page.
    if (status !== "live") return;
    const gap = job === undefined ? ALL_JOBS_GAP_MS : ONE_JOB_GAP_MS;
    let refreshedAt = -Infinity;
    let timer: ReturnType<typeof setTimeout>;

    function refresh(): void {
      refreshedAt = performance.now();
      timer = setTimeout(refresh, IDLE_MS);
      router.refresh();
    }

    function onChange({ all, jobs }: Change): void {
      if (job !== undefined && !all && !jobs.includes(job)) return;
      clearTimeout(timer);
      timer = setTimeout(refresh, Math.max(0, refreshedAt + gap - performance.now()));
    }

    // Something may have happened before we listened: while reconnecting, or since the Back button's copy was made.
    timer = setTimeout(refresh, ONE_JOB_GAP_MS);
    listeners.add(onChange);
    return () => {
      listeners.delete(onChange);
      clearTimeout(timer);
    };
  }, [job, status, listeners, router]);

  return null;
}
