import type { IncomingMessage } from "node:http";
import { takeTurn } from "@/lib/connectors/imports/take-turn";
import { checkLimit } from "@/lib/connectors/sheet/limits";
import { readBytes } from "./read-body";

const checkSize = (size: number): void => checkLimit("bytes", size);

/** Reads a file to import only once it is its turn, so that those who wait take no memory. */
export async function takeUpload(request: IncomingMessage, use: (bytes: Buffer) => Promise<unknown>): Promise<unknown> {
  checkSize(Number(request.headers["content-length"] ?? 0));
  return takeTurn(async () => use(await readBytes(request, checkSize)));
}
