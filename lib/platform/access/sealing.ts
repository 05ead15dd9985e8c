import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from "node:crypto";
import { oncePerProcess } from "@/lib/base/once-per-process";

// For secrets that must be read back, such as a signing key. A copy of the database alone does not give them away.

const CIPHER = "aes-256-gcm";
const sealing = oncePerProcess("sealing", () => ({ key: Buffer.alloc(0) }));

export function setSealingSecret(secret: string): void {
  sealing.key = Buffer.from(hkdfSync("sha256", secret, "", "resumegate sealing", 32));
}

export function seal(text: string): string {
  const nonce = randomBytes(12);
  const cipher = createCipheriv(CIPHER, sealing.key, nonce);
  const body = Buffer.concat([cipher.update(text), cipher.final()]);
  return [nonce, body, cipher.getAuthTag()].map((part) => part.toString("base64url")).join(".");
}

/** Null where it was sealed with another data folder's secret. */
export function unseal(sealed: string): string | null {
  const [nonce, body, tag] = sealed.split(".").map((part) => Buffer.from(part, "base64url")) as [
    Buffer,
    Buffer,
    Buffer,
  ];
  try {
    const decipher = createDecipheriv(CIPHER, sealing.key, nonce, { authTagLength: 16 }).setAuthTag(tag);
    return Buffer.concat([decipher.update(body), decipher.final()]).toString();
  } catch {
    return null;
  }
}

/** Tells whether a text was seen before. Without the secret, a guess at a password in it cannot be checked. */
export function keyedDigest(text: string): string {
  return createHmac("sha256", sealing.key).update(text).digest("base64url");
}

/** 256 random bits. Nobody can guess that, so a plain SHA-256 is enough to store it by. */
export function newSecret(): string {
  return randomBytes(32).toString("base64url");
}
