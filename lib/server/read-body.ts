import type { IncomingMessage } from "node:http";
import { Problem, badInput } from "@/lib/errors";

const MEGABYTE = 1024 * 1024;
const BODY_LIMIT = 5 * MEGABYTE;
/** A client that is cut off while it sends sees a broken pipe, not our answer, so this much is read and dropped first. */
const DRAIN_LIMIT = 100 * MEGABYTE;

function tooLarge(): Problem {
  const message = `The body is over the limit of ${BODY_LIMIT / MEGABYTE} MB. Send it in parts.`;
  return new Problem("too_large", message, [{ path: "body", message }]);
}

export function readBytes(request: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const parts: Buffer[] = [];
    let size = 0;
    const cutOff = (): void =>
      reject(badInput({ path: "body", message: "The connection closed before the body ended." }));
    if (request.destroyed) return cutOff();
    request.on("data", (part: Buffer) => {
      size += part.length;
      if (size <= BODY_LIMIT) parts.push(part);
      else if (size > DRAIN_LIMIT) reject(tooLarge());
    });
    request.on("end", () => (size > BODY_LIMIT ? reject(tooLarge()) : resolve(Buffer.concat(parts))));
    request.on("error", cutOff);
  });
}

/** The last `most` bytes, for a log: one that is too long must not cost the report that it came with. */
export async function readTail(request: IncomingMessage, most: number): Promise<string> {
  if (!Number(request.headers["content-length"]) && !request.headers["transfer-encoding"]) return "";
  const parts: Buffer[] = [];
  let size = 0;
  try {
    for await (const part of request as AsyncIterable<Buffer>) {
      parts.push(part);
      size += part.length;
      while (parts[0] && size - parts[0].length >= most) size -= parts.shift()?.length ?? 0;
    }
  } catch {
    throw badInput({ path: "body", message: "The connection closed before the body ended." });
  }
  return Buffer.concat(parts).subarray(-most).toString();
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** Whatever the content type says: `curl -d` calls JSON a form. An empty body stands for `{}`. */
export async function readJson(request: IncomingMessage): Promise<unknown> {
  const bytes = await readBytes(request);
  try {
    return bytes.length === 0 ? {} : JSON.parse(utf8.decode(bytes));
  } catch (error) {
    const message =
      error instanceof SyntaxError ? `This is not valid JSON: ${error.message}.` : "This is not UTF-8 text.";
    throw badInput({ path: "body", message });
  }
}
