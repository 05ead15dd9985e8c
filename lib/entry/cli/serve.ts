import { setFlagsFromString } from "node:v8";
import { readConfig } from "@/lib/entry/server/config";
import { startServer } from "@/lib/entry/server/start-server";

export async function serve({ pages, development }: { pages: boolean; development?: boolean }): Promise<void> {
  // Left to itself, V8 lets the heap grow to four times what is in use before it collects.
  setFlagsFromString("--heap-growing-percent=30");
  // After one large commit, V8 would take what every record allocates to be long-lived, and collect it the costly way.
  setFlagsFromString("--no-allocation-site-pretenuring");
  const server = await startServer(readConfig(), development ? "development" : pages ? "built" : "none");
  // A page's code is loaded from here on. It is large and seldom run, so V8 would go on interpreting most of it.
  if (pages && !development) setFlagsFromString("--always-sparkplug");
  if (server.setupLink)
    console.log(`\nOpen this link to create the first admin. It works once, for 24 hours:\n\n  ${server.setupLink}\n`);
  console.log(`Resumegate is listening on ${server.url}`);

  let stopped: Promise<void> | undefined;
  // Next keeps timers of its own, so the process would not end by itself.
  const stop = (): void => void (stopped ??= server.stop().then(() => process.exit(0)));
  process.on("SIGINT", stop).on("SIGTERM", stop);
}
