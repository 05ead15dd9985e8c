import type { Environment } from "@/lib/runner/config/host";
import type { ServerAddress } from "./server-client";

/** There is no default address: a token goes only where it was told to. */
export function readServerAddress(env: Environment): ServerAddress {
  const url = env.RESUMEGATE_URL?.trim();
  if (!url) throw new Error("RESUMEGATE_URL is not set. Give the server's address, such as https://gate.example.com.");
  if (!/^https?:\/\/[^@?#]+$/i.test(url) || !URL.canParse(url)) {
    throw new Error("RESUMEGATE_URL must be an http:// or https:// address, with no password or query in it.");
  }

  const token = env.RESUMEGATE_TOKEN?.trim();
  if (!token) throw new Error("RESUMEGATE_TOKEN is not set. Give a job token, which an admin can make.");
  if (!/^[\x20-\x7e]+$/.test(token)) throw new Error("RESUMEGATE_TOKEN holds characters that no token has.");

  const retry = env.RESUMEGATE_RETRY_SECONDS?.trim();
  if (retry && !/^\d+$/.test(retry)) throw new Error("RESUMEGATE_RETRY_SECONDS must be a whole number of seconds.");
  return { url, token, retrySeconds: retry ? Number(retry) : undefined };
}
