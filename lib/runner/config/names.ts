import { createHash } from "node:crypto";

// The server's rules for names, without the schema library, which takes longer to load than a wrapped run may.

/** Two spellings with the same key name the same job. */
export function jobKey(name: string): string {
  return name.normalize("NFKC").trim();
}

/** What is wrong with a one-line name; null if nothing is. */
function nameFlaw(text: string, maxLength: number): string | null {
  const name = text.trim();
  if (!name) return "This must not be empty.";
  if (name.length > maxLength) return `Use at most ${maxLength} characters.`;
  return /[\p{Cc}\p{Surrogate}]/u.test(name) ? "Control characters and line breaks are not allowed here." : null;
}

/** Gives the name as the server would store it. `what` is where the user wrote it. */
export function checkName(what: string, text: string, maxLength = 200): string {
  const flaw = nameFlaw(text, maxLength);
  if (flaw) throw new Error(`${what}: ${flaw}`);
  return text.trim();
}

/** One harmless path segment for any text: a readable start, and a hash that keeps like names apart. */
export function folderName(name: string): string {
  const readable = name.replace(/[^\w-]/g, "_").slice(0, 40);
  return `${readable}-${createHash("sha256").update(name).digest("hex").slice(0, 12)}`;
}
