import { ArrowUpRight } from "lucide-react";
import type { ReactNode } from "react";
import { isWebAddress, splitLinks } from "./split-links";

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
  return (
    <span className="whitespace-pre-line">
      {splitLinks(text).map((piece, index) =>
        piece.isLink ? <Reference key={index} text={piece.text} /> : piece.text,
      )}
    </span>
  );
}
