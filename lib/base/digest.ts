import { hash } from "node:crypto";

export function digest(content: string | Uint8Array): string {
  return hash("sha256", content, "base64url");
}
