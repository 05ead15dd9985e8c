import { STATUS_CODES, type IncomingMessage, type ServerResponse } from "node:http";
import { setTimeout } from "node:timers/promises";
import { Problem, problemAnswer } from "@/lib/base/errors";
import { requestError, requestErrors as english } from "@/lib/i18n/en/request-errors";
import { requestErrors as japanese } from "@/lib/i18n/ja/request-errors";
import type { RequestHandler } from "./handle-api";
import { isForPages } from "./pages";

/** A small database is migrated by then, and a ping that is not tried again still counts. */
const PATIENCE_MS = 2000;
const RETRY_SECONDS = "5";

function sayMigrating(request: IncomingMessage, response: ServerResponse, progress: string): void {
  const headers = { "retry-after": RETRY_SECONDS, "cache-control": "no-store", "x-content-type-options": "nosniff" };
  if (isForPages(request)) {
    response.writeHead(503, { ...headers, "content-type": "text/plain; charset=utf-8", refresh: RETRY_SECONDS });
    response.end(`${english.migrating}\n${japanese.migrating}\n\n${progress}\n`);
  } else {
    const answer = problemAnswer(new Problem("unavailable", requestError("migrating")));
    response.writeHead(503, { ...headers, "content-type": "application/problem+json" });
    response.end(JSON.stringify({ title: STATUS_CODES[503], status: 503, ...answer, progress }));
  }
}

interface Door {
  handle: RequestHandler;
  noteMigration(progress: string): void;
  open(handler: RequestHandler): void;
}

/** Early requests wait for the start. A migration can take minutes, so then they are told how far it is instead. */
export function closedDoor(): Door {
  let [handler, progress]: [RequestHandler | null, string | null] = [null, null];
  let release = (): void => undefined;
  const opened = new Promise<void>((resolve) => (release = resolve));

  async function wait(request: IncomingMessage, response: ServerResponse): Promise<void> {
    for (;;) {
      await Promise.race([opened, setTimeout(PATIENCE_MS, undefined, { ref: false })]);
      if (handler) return handler(request, response);
      if (progress) return sayMigrating(request, response, progress);
    }
  }
  return {
    handle: async (request, response) => (handler ?? wait)(request, response),
    noteMigration: (line) => (progress = line),
    open(given) {
      handler = given;
      release();
    },
  };
}
