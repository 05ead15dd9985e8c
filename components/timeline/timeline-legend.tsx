import { clsx } from "clsx";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { STATE_LOOKS } from "@/components/periods/state-look";
import { STOPPED_STATES } from "@/lib/rules/decision/types";
import { MARK_SHAPES, runFill } from "./track";

const SAMPLES = {
  due: "h-2 w-px bg-muted",
  ok: clsx("tone-green w-5", MARK_SHAPES.run, runFill()),
  reported: clsx("tone-green w-5", MARK_SHAPES.run, runFill(true)),
  unconfirmed: clsx("tone-gray w-5", MARK_SHAPES.run, runFill(true)),
  running: clsx("tone-blue w-5", MARK_SHAPES.run, runFill()),
  noRun: clsx("tone-gray", MARK_SHAPES.due),
  resume: clsx("tone-blue", MARK_SHAPES.resume),
  merged: clsx("tone-green w-5", MARK_SHAPES.merged),
  unwatched: "tone-amber size-3.5 bg-tone-soft",
};

export function TimelineLegend(): ReactNode {
  const t = useTranslations("timeline.legend");
  return (
    <ul
      aria-label={t("title")}
      className="isolate flex flex-wrap gap-x-4 gap-y-1 text-xs text-muted [print-color-adjust:exact]"
    >
      <li className="flex items-center gap-1.5">
        <span className="flex gap-0.5">
          {STOPPED_STATES.map((state) => {
            const { tone, icon: Icon } = STATE_LOOKS[state];
            return (
              <span key={state} className={clsx(tone, MARK_SHAPES.stop)}>
                <Icon className="size-3 text-surface" />
              </span>
            );
          })}
        </span>
        {t("stop")}
      </li>
      {(Object.keys(SAMPLES) as (keyof typeof SAMPLES)[]).map((name) => (
        <li key={name} className="flex items-center gap-1.5">
          <span className={clsx("shrink-0", SAMPLES[name])} />
          {t(name)}
        </li>
      ))}
    </ul>
  );
}
