import { Problem } from "@/lib/errors";
import { type Route, get } from "@/lib/server/route";
import { watcherHealth } from "@/lib/watcher/health";

export const healthRoutes: Route[] = [
  get(
    "/api/health",
    { summary: "Whether the database takes writes and the watcher runs", who: "public" },
    ({ now }) => {
      const watcher = watcherHealth(now);
      if (watcher.fresh) return { status: "ok", watcher };
      throw new Problem(
        "unavailable",
        `The watcher cannot finish a pass and write it down. Its last good pass: ${watcher.lastPassAt ?? "none"}.`,
      );
    },
  ),
];
