import type { IncomingMessage, ServerResponse } from "node:http";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { isProblem, problemAnswer } from "@/lib/base/errors";
import { log } from "@/lib/base/log";
import { takeTurn } from "@/lib/connectors/imports/import-file";
import { checkLimit } from "@/lib/connectors/sheet/limits";
import type { ImportDetail, ImportEvent } from "@/lib/protocol/imports";
import { readBytes } from "./read-body";

const checkSize = (size: number): void => checkLimit("bytes", size);

/** Reads a file to import only once it is its turn, so that those who wait take no memory. */
export async function takeUpload(request: IncomingMessage, use: (bytes: Buffer) => Promise<unknown>): Promise<unknown> {
  checkSize(Number(request.headers["content-length"] ?? 0));
  return takeTurn(async () => use(await readBytes(request, checkSize)));
}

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
    tell({ problem: problemAnswer(error) });
  }
  response.end();
}

const TYPES = { csv: "text/csv", jsonl: "application/jsonl", md: "text/markdown" } as const;

export interface Download {
  /** Without the extension. */
  name: string;
  format: keyof typeof TYPES;
  /** Parts are asked for only as fast as the caller reads them. */
  body: string | AsyncIterable<string>;
}

/** A route's answer as a file to save. If a part fails, the connection is cut, so that half a file never passes for all of it. */
export async function sendDownload(response: ServerResponse, { name, format, body }: Download): Promise<void> {
  response.writeHead(200, {
    "content-type": `${TYPES[format]}; charset=utf-8`,
    "content-disposition": `attachment; filename="${name.replace(/[^\w.-]+/g, "-")}.${format}"`,
    "cache-control": "no-store",
  });
  await pipeline(Readable.from(body, { highWaterMark: 1 }), response).catch((error: NodeJS.ErrnoException) => {
    // The caller has gone, which is no fault of ours.
    if (error.code !== "ERR_STREAM_PREMATURE_CLOSE") throw error;
  });
}
