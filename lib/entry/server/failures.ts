import type { ServerResponse } from "node:http";
import { Problem } from "@/lib/base/errors";
import { log } from "@/lib/base/log";
import { lastPass } from "@/lib/features/watcher/health";
import { requestError } from "@/lib/i18n/en/request-errors";
import { isDeadlock, isOutage } from "@/lib/platform/database/errors";

const RETRY_SECONDS = 5;

/** The sign-in library hides why it could not read a session. */
const isUnreadSession = (error: unknown): boolean =>
  (error as { body?: { code?: string } } | null)?.body?.code === "FAILED_TO_GET_SESSION";

/** The answer for a database that is full or lost. Health stays red until the watcher has written to it again. */
export function asOutage(error: unknown): Problem | null {
  if (!isOutage(error) && !isUnreadSession(error)) return null;
  if (!lastPass.failed) log.error(error, "The database is full or out of reach. The server keeps trying.");
  lastPass.failed = true;
  return new Problem("unavailable", requestError("databaseDown"), [], RETRY_SECONDS);
}

/** The answer for a change that met a deadlock at each of its attempts. The database itself is well. */
export function asCollision(error: unknown): Problem | null {
  if (!isDeadlock(error)) return null;
  log.warn(error, "A change met a deadlock each time that it was made, and was given up.");
  return new Problem("unavailable", requestError("collided"), [], 1);
}

const LINGER_MS = 10_000;

/** A client that is cut off while it sends sees a broken pipe. So it gets the whole answer now, and time to read it. */
export function refuseUnread(response: ServerResponse, body: string): void {
  response.write(body);
  const end = (): void => void response.end();
  const timer = setTimeout(end, LINGER_MS).unref();
  response.on("close", () => clearTimeout(timer));
  response.req.on("end", end).resume();
}
