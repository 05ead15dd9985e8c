import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { Button } from "./button";

const LINES_SHOWN = 8;
/** One line can be a whole JSON document. */
const CHARACTERS_SHOWN = 800;

export function LastLines({ text }: { text: string }): ReactNode {
  const t = useTranslations("decision.output");
  const [whole, setWhole] = useState(false);
  const end = text.split("\n").slice(-LINES_SHOWN).join("\n").slice(-CHARACTERS_SHOWN);
  return (
    <>
      {/* The reversed column opens scrolled to its end, where the error is. */}
      <div
        role="group"
        aria-label={t(whole || end === text ? "title" : "lastLines")}
        tabIndex={0}
        className="flex max-h-[60vh] flex-col-reverse overflow-y-auto rounded-lg border border-line bg-sunken"
      >
        <pre className="p-3 font-mono text-xs/5 wrap-anywhere whitespace-pre-wrap">{whole ? text : end}</pre>
      </div>
      {end !== text && (
        <Button
          variant="quiet"
          size="small"
          className="mt-1.5 -mb-2 -ml-2"
          aria-expanded={whole}
          onClick={() => setWhole(!whole)}
        >
          {t(whole ? "showEnd" : "showAll")}
        </Button>
      )}
    </>
  );
}
