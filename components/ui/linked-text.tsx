import { ArrowUpRight } from "lucide-react";
import type { ReactNode } from "react";
import { useStatement } from "./use-statement";

// ASCII only, because Japanese text runs on after an address with no space.
const WEB_ADDRESS = /https?:\/\/[!#-;=?-[\]_a-z~]*[\w/=#&%+-]/gi;

interface TextPiece {
  text: string;
  isLink: boolean;
}

function isWebAddress(text: string): boolean {
  return /^https?:\/\/\S+$/i.test(text) && URL.canParse(text);
}

/** Cuts text into plain pieces and http(s) addresses. No other scheme ever becomes a link. */
export function splitLinks(text: string): TextPiece[] {
  if (isWebAddress(text)) return [{ text, isLink: true }];
  const pieces: TextPiece[] = [];
  let position = 0;
  for (const { 0: address, index } of text.matchAll(WEB_ADDRESS)) {
    pieces.push({ text: text.slice(position, index), isLink: false }, { text: address, isLink: isWebAddress(address) });
    position = index + address.length;
  }
  return [...pieces, { text: text.slice(position), isLink: false }].filter((piece) => piece.text);
}

/** A destination's own ID or address. Only an http(s) one is a link; it opens beside the page. */
export function Reference({ text }: { text: string }): ReactNode {
  if (!isWebAddress(text)) return <span className="wrap-anywhere">{text}</span>;
  return (
    <a href={text} target="_blank" rel="noreferrer" className="link wrap-anywhere">
      {text}
      <ArrowUpRight className="inline size-3.5" />
    </a>
  );
}

/** What a person wrote, as they wrote it, with its web addresses made links. */
export function LinkedText({ text }: { text: string }): ReactNode {
  const shown = text.split("\n").map(useStatement()).join("\n");
  return (
    <span className="whitespace-pre-line">
      {splitLinks(shown).map((piece, index) =>
        piece.isLink ? <Reference key={index} text={piece.text} /> : piece.text,
      )}
    </span>
  );
}
