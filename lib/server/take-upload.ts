import { type IncomingMessage, STATUS_CODES, type ServerResponse } from "node:http";
import { takeTurn } from "@/lib/imports/take-turn";
import { type Problem, STATUS_BY_CODE, badInput, isProblem } from "@/lib/errors";
import { checkLimit } from "@/lib/sources/sheet/limits";

const LINGER_MS = 10_000;

/** A client that is cut off while it sends sees a broken pipe. So it gets the whole answer now, and time to read it. */
function refuseUnread(request: IncomingMessage, response: ServerResponse, problem: Problem): void {
  const { code, message: detail, retryAfterSeconds } = problem;
  const status = STATUS_BY_CODE[code];
  const body = JSON.stringify({ title: STATUS_CODES[status], status, code, detail });
  response.writeHead(status, {
    "content-type": "application/problem+json",
    "content-length": Buffer.byteLength(body),
    connection: "close",
    ...(retryAfterSeconds && { "retry-after": retryAfterSeconds }),
  });
  response.write(body);
  const end = (): void => void response.end();
  setTimeout(end, LINGER_MS).unref();
  request.on("end", end).resume();
}

async function readFile(request: IncomingMessage): Promise<Buffer> {
  const parts: Buffer[] = [];
  let size = 0;
  try {
    for await (const part of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      checkLimit("bytes", (size += part.length));
      parts.push(part);
    }
  } catch (error) {
    throw isProblem(error)
      ? error
      : badInput({ path: "body", message: "The connection closed before the file ended." });
  }
  return Buffer.concat(parts);
}

/** Reads a file to import only once it is its turn, so that those who wait take no memory. */
export async function takeUpload(
  request: IncomingMessage,
  response: ServerResponse,
  use: (bytes: Buffer) => Promise<unknown>,
): Promise<unknown> {
  try {
    checkLimit("bytes", Number(request.headers["content-length"] ?? 0));
    return await takeTurn(async () => use(await readFile(request)));
  } catch (error) {
    if (!isProblem(error) || !["too_large", "too_many"].includes(error.code) || request.complete) throw error;
    return refuseUnread(request, response, error);
  }
}
