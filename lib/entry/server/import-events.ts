import type { ServerResponse } from "node:http";
import { isProblem } from "@/lib/base/errors";
import { log } from "@/lib/base/log";
import type { ImportDetail, ImportEvent } from "@/lib/protocol/imports";

const PROGRESS_EVERY_MS = 200;

/** Answers with a line of JSON for each thing that happens. The status has gone by then, so a refusal is a line too. */
export async function sendImportEvents(
  response: ServerResponse,
  work: (tell: (event: ImportEvent) => void) => Promise<ImportDetail>,
): Promise<void> {
  response.writeHead(200, {
    "content-type": "application/jsonl",
    "cache-control": "no-store, no-transform",
    "x-accel-buffering": "no",
  });
  let last = { step: "", at: 0 };
  const tell = (event: ImportEvent): void => {
    if (event.progress) {
      const at = performance.now();
      if (event.progress.step === last.step && at - last.at < PROGRESS_EVERY_MS) return;
      last = { step: event.progress.step, at };
    }
    response.write(`${JSON.stringify(event)}\n`);
  };
  try {
    tell({ result: await work(tell) });
  } catch (error) {
    if (!isProblem(error)) log.error(error, "An import failed.");
    tell({
      problem: isProblem(error)
        ? { code: error.code, detail: error.message, errors: error.errors }
        : { code: "unavailable", detail: "The server could not do this. Its log has the cause.", errors: [] },
    });
  }
  response.end();
}
