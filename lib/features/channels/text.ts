import type { Message, MessageLink } from "@/lib/protocol/channels";

const BREAK = "\u200B";
// Control characters, line breaks of every kind, and the marks that turn the direction of what follows.
const UNSEEN = /[\p{Cc}\p{Zl}\p{Zp}\u202A-\u202E\u2066-\u2069]+/gu;
const ACTIVE = /@|:(?=\/\/)|(?<=\b(?:mailto|tel)):|(?<=[\p{L}\p{N}])\.(?=\p{L}{2})/giu;

/**
 * One line that reads the same and does nothing. Chat and mail programs make links and mentions of bare text,
 * whatever its markup, so a zero-width space goes into each thing that they look for.
 */
export function inert(text: string): string {
  return text
    .replace(/\p{Surrogate}/gu, "\uFFFD")
    .replace(UNSEEN, " ")
    .replace(ACTIVE, `$&${BREAK}`);
}

export function breakAfter(text: string, signs: RegExp): string {
  return text.replace(signs, `$&${BREAK}`);
}

export const bytes = (text: string): number => Buffer.byteLength(text);
export const jsonBytes = (text: string): number => bytes(JSON.stringify(text)) - 2;

interface Fitting {
  /** Of one character at a time, so that a cut never falls inside an escape. */
  escape?: (character: string) => string;
  size?: (text: string) => number;
}

/** Escapes the text, and cuts it with an ellipsis where it would be larger than `most`. */
export function fit(text: string, most: number, fitting: Fitting = {}): string {
  const { escape = (character) => character, size = ({ length }) => length } = fitting;
  const room = most - size("…");
  let [whole, kept, used] = ["", "", 0];
  for (const character of text) {
    const piece = escape(character);
    used += size(piece);
    if (used > most) return `${kept}…`;
    whole += piece;
    if (used <= room) kept = whole;
  }
  return whole;
}

export function inertLines({ lines }: Message): string {
  return lines.map(inert).join("\n");
}

function safeLink({ url, label }: MessageLink): MessageLink {
  const { href, origin } = new URL(url);
  // These would end the address early in one markup or another.
  const escaped = href.replace(/[()[\]|*]/g, (sign, at: number) =>
    at < origin.length ? sign : `%${sign.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  return { url: escaped, label: fit(inert(label), 75) };
}

/**
 * The message's own link, and then its runbook's if `most` has room for both. Half an address leads nowhere, so an own
 * link that is too long gives way to the server's front page.
 */
export function linksWithin({ link, runbook }: Message, most: number): MessageLink[] {
  if (!link || !URL.canParse(link.url)) return [];
  const own = safeLink(link);
  if (own.url.length > most) own.url = `${new URL(own.url).origin}/`;
  const other = runbook && safeLink(runbook);
  return other && own.url.length + other.url.length <= most ? [own, other] : [own];
}
