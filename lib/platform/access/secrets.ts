import { randomBytes } from "node:crypto";

/** 256 random bits. Nobody can guess that, so a plain SHA-256 is enough to store it by. */
export function newSecret(): string {
  return randomBytes(32).toString("base64url");
}
