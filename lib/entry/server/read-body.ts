import type { IncomingMessage } from "node:http";
import { Problem, badInput, fieldError } from "@/lib/base/errors";
import { shapeFault } from "@/lib/base/json-shape";
import { requestError } from "@/lib/i18n/en/request-errors";
import { limits } from "./limits";

const MEGABYTE = 1024 * 1024;
const BODY_LIMIT = 5 * MEGABYTE;

const cutOff = (): Problem => badInput(fieldError("body", requestError("bodyCutOff")));

/** Hands over each part as it comes. It gives up when `take` throws, or when the body stands still. */
function readParts(request: IncomingMessage, take: (part: Buffer) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    if (request.destroyed) return reject(cutOff());
    const { stallMs } = limits();
    const stalled = (): void => end(new Problem("too_slow", requestError("bodyStalled", { seconds: stallMs / 1000 })));
    const timer = request.complete ? undefined : setTimeout(stalled, stallMs);
    function onPart(part: Buffer): void {
      timer?.refresh();
      try {
        take(part);
      } catch (error) {
        end(error);
      }
    }
    function end(error?: unknown): void {
      clearTimeout(timer);
      request.off("data", onPart);
      if (error) reject(error);
      else resolve();
    }
    request.on("data", onPart).on("end", end);
    request.on("error", () => end(cutOff()));
  });
}

function checkBodySize(size: number): void {
  if (size <= BODY_LIMIT) return;
  const message = requestError("bodyTooLarge", { megabytes: BODY_LIMIT / MEGABYTE });
  throw new Problem("too_large", message, [fieldError("body", message)]);
}

export async function readBytes(request: IncomingMessage, checkSize = checkBodySize): Promise<Buffer> {
  checkSize(Number(request.headers["content-length"] ?? 0));
  const parts: Buffer[] = [];
  let size = 0;
  await readParts(request, (part) => {
    checkSize((size += part.length));
    parts.push(part);
  });
  return Buffer.concat(parts);
}

/** The last `most` bytes, for a log: one that is too long must not cost the report that it came with. */
export async function readTail(request: IncomingMessage, most: number): Promise<string> {
  if (!Number(request.headers["content-length"]) && !request.headers["transfer-encoding"]) return "";
  const parts: Buffer[] = [];
  let size = 0;
  await readParts(request, (part) => {
    parts.push(part);
    size += part.length;
    while (parts[0] && size - parts[0].length >= most) size -= parts.shift()?.length ?? 0;
  });
  return Buffer.concat(parts).subarray(-most).toString();
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** An empty body stands for `{}`. */
export function parseJson(bytes: Buffer): unknown {
  const fault = shapeFault(bytes);
  if (fault) throw badInput(fieldError("body", fault));
  try {
    return bytes.length === 0 ? {} : JSON.parse(utf8.decode(bytes));
  } catch (error) {
    const message =
      error instanceof SyntaxError ? requestError("notJson", { cause: error.message }) : requestError("notUtf8");
    throw badInput(fieldError("body", message));
  }
}

/** Whatever the content type says: `curl -d` calls JSON a form. */
export async function readJson(request: IncomingMessage): Promise<unknown> {
  return parseJson(await readBytes(request));
}
