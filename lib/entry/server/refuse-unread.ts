import type { ServerResponse } from "node:http";

const LINGER_MS = 10_000;

/** A client that is cut off while it sends sees a broken pipe. So it gets the whole answer now, and time to read it. */
export function refuseUnread(response: ServerResponse, body: string): void {
  response.write(body);
  const end = (): void => void response.end();
  const timer = setTimeout(end, LINGER_MS).unref();
  response.on("close", () => clearTimeout(timer));
  response.req.on("end", end).resume();
}
