import type { ServerResponse } from "node:http";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";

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
