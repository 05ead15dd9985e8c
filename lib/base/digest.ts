import { createHash } from "node:crypto";

export function digest(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("base64url");
}
