import { runDemo, type ReadyDemo } from "@/lib/entry/demo/run-demo";
import { wireLayers } from "@/lib/entry/server/wire-layers";
import { stopSignal } from "./program";

export async function demo({ port = 0, pages }: { port?: number; pages: boolean }): Promise<void> {
  const signal = stopSignal();
  console.log("Running a night of example jobs...");
  wireLayers();
  await runDemo({ port, pages, signal, onReady: (ready) => console.log(welcome(ready)) });
}

function welcome({ link, url, email, password, chatUrl, mailUrl, folder }: ReadyDemo): string {
  return `
  Open:       ${link}

Start with daily-report: its file was saved, and its notification timed out.
The agent has looked at both, and its findings stand beside the checklist.
Then try invoices: it stopped at mail 312 of 500, and can continue from there.
Then orders-extract: three jobs wait for it, and one plan recovers them all.
Then usage-export: it missed five days, which one plan backfills.
And db-backup: it reported success after a second, and usually takes 20 minutes.
These stops really happened just now. The month before them, which the timeline
and the figures show, is made up.
The link signs you in once. After that, or in another browser:

  Dashboard:  ${url}
  E-mail:     ${email}
  Password:   ${password}
  Chat:       ${chatUrl}
  Mail:       ${mailUrl}
  Files:      ${folder}

Ctrl-C stops everything and removes the files.`;
}
