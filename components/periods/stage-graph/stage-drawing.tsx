import { clsx } from "clsx";
import { Fragment, useState, type ReactNode } from "react";
import { Drawing } from "@/components/periods/drawing/drawing";
import { useStageName } from "@/components/periods/stages";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { useTranslator } from "@/components/ui/preferences-context";
import { groupBy } from "@/lib/base/collections";
import { wordStages } from "@/lib/i18n/word-stages";
import { inWorkingOrder, needsOf } from "@/lib/rules/decision/stage-graph";
import type { Stage } from "@/lib/rules/decision/stages";
import { boxesOf, partsOf } from "./boxes";
import type { LooksOf, StageLook } from "./looks";

/** Each is a box's width, and what it narrows to on a phone. */
const WIDTHS = { short: [150, 96], usual: [170, 140], long: [210, 142] } as const;
const LINE_HEIGHT = 16;
const PADDING = { x: 18, y: 14 };
const ICON_WIDTH = 18;
const LETTER_WIDTH = 7;
const MOST_LINES = 3;
/** A box with more stages names only the first three. */
const MOST_NAMED = 6;
/** With more stages, they are also counted and can be listed. */
const MOST_AT_A_GLANCE = 8;

/** A character outside Latin is about twice as wide. */
const widthOf = (text: string): number => text.replace(/[^ -ÿ]/g, "..").length * LETTER_WIDTH;

/** Where a line may break, so that `load_orders` is not cut within a word. */
const wordsIn = (text: string): string[] => text.split(/(?<=[_\s-])/);

function linesIn(text: string, width: number): number {
  let [lines, taken] = [1, 0];
  for (const word of wordsIn(text)) {
    if (taken > 0 && taken + widthOf(word.trimEnd()) > width) [lines, taken] = [lines + 1, 0];
    const broken = Math.max(0, Math.ceil(widthOf(word.trimEnd()) / width) - 1);
    [lines, taken] = [lines + broken, taken + widthOf(word) - broken * width];
  }
  return lines;
}

interface Row {
  lines: number;
  isCut?: boolean;
  content: ReactNode;
}

/** A box's rows, each with the lines that it takes where the box is narrowest: the layout needs the heights beforehand. */
function useRows(narrowest: number): (names: string[], looks: StageLook[]) => Row[] {
  const t = useTranslator();
  const linesOf = (text: string, taken = 0): number => linesIn(text, narrowest - PADDING.x - taken);
  const aside = (text: string): Row => ({
    lines: 1,
    content: <span className="block truncate text-muted">{text}</span>,
  });

  function nameRows(name: string, before: string | undefined): Row[] {
    const { group, own } = partsOf(name);
    const lines = Math.min(linesOf(own), MOST_LINES);
    const content = (
      <span className="line-clamp-3 font-medium wrap-anywhere" style={{ WebkitLineClamp: lines }}>
        {wordsIn(own).map((word, at) => (
          <Fragment key={at}>
            {word}
            <wbr />
          </Fragment>
        ))}
      </span>
    );
    const isNewGroup = group !== "" && group !== partsOf(before ?? "").group;
    return [
      ...(isNewGroup ? [{ ...aside(group), isCut: linesOf(group) > 1 }] : []),
      { lines, isCut: linesOf(own) > lines, content },
    ];
  }

  const lookRow = ({ word, tone, icon: Icon }: StageLook): Row => ({
    lines: linesOf(word, ICON_WIDTH),
    content: (
      <span className={clsx("flex gap-1 text-tone", tone)}>
        <Icon className="mt-px size-3.5" />
        {word}
      </span>
    ),
  });

  return (names, looks) => {
    const named = names.length > MOST_NAMED ? names.slice(0, 3) : names;
    const more = names.length - named.length;
    return [
      ...named.flatMap((name, at) => nameRows(name, named[at - 1])),
      ...(more > 0 ? [{ ...aside(t("graph.more", { count: more })), isCut: true }] : []),
      ...looks.map(lookRow),
    ];
  };
}

export interface StageDrawingProps<Each extends Stage> {
  label: string;
  stages: Each[];
  looksOf: LooksOf<Each>;
  /** The name of the stage that is scrolled into view. */
  inView?: string;
}

const badgeOf = ({ word, ...look }: StageLook, count?: string): ReactNode => (
  <Badge key={word} {...look}>
    {word}
    {count && <span className="tabular-nums"> {count}</span>}
  </Badge>
);

/** Every stage with its whole name and what it needs, which a crowded drawing leaves out. */
function StageList<Each extends Stage>({ stages, looksOf }: StageDrawingProps<Each>): ReactNode {
  const t = useTranslator();
  const stageName = useStageName();
  const [shown, setShown] = useState(false);
  return (
    <>
      <Button variant="quiet" size="small" className="-ml-2" aria-expanded={shown} onClick={() => setShown(!shown)}>
        {t("graph.list.open", { count: stages.length })}
      </Button>
      {shown && (
        <ol
          tabIndex={0}
          aria-label={t("graph.list.label")}
          className="max-h-96 divide-y divide-line overflow-y-auto rounded-lg border border-line text-sm"
        >
          {inWorkingOrder(stages).map((stage) => {
            const needs = needsOf(stages, stage.name);
            return (
              <li key={stage.name} className="flex flex-wrap items-center gap-x-1.5 gap-y-0.5 px-3 py-1.5">
                <span className="min-w-0 grow font-medium wrap-anywhere">{stageName(stage.name)}</span>
                {looksOf(stage).map((look) => badgeOf(look))}
                {needs.length > 0 && (
                  <span className="w-full text-xs text-muted wrap-anywhere">
                    {t("graph.needs", { stages: wordStages(t, needs) })}
                  </span>
                )}
              </li>
            );
          })}
        </ol>
      )}
    </>
  );
}

const TONES_FIRST = ["tone-blue", "tone-amber", "tone-red"];

function Tally({ looks }: { looks: StageLook[] }): ReactNode {
  const { locale } = useTranslator();
  const worstFirst = looks.toSorted((a, b) => TONES_FIRST.indexOf(b.tone) - TONES_FIRST.indexOf(a.tone));
  return (
    <p className="flex flex-wrap gap-1.5 px-4 pb-2.5">
      {[...groupBy(worstFirst, ({ word }) => word).values()].map(
        (same) => same[0] && badgeOf(same[0], same.length.toLocaleString(locale)),
      )}
    </p>
  );
}

export function StageDrawing<Each extends Stage>(props: StageDrawingProps<Each>): ReactNode {
  const { label, stages, looksOf, inView } = props;
  const t = useTranslator();
  const stageName = useStageName();
  const looks = new Map(stages.map((stage) => [stage, looksOf(stage)]));
  const { boxes, isRough, abreast } = boxesOf(stages, (stage) => String(looks.get(stage)?.map(({ word }) => word)));
  const hasLongName = stages.some(({ name }) => widthOf(partsOf(name).own) > WIDTHS.usual[0]);
  const [boxWidth, narrowestBox] = WIDTHS[hasLongName ? "long" : abreast > 2 ? "short" : "usual"];
  const rowsOf = useRows(narrowestBox);

  const drawn = boxes.map(({ stages: own, needs }) => {
    const names = own.map(({ name }) => name);
    const said = (own[0] && looks.get(own[0])) ?? [];
    const rows = rowsOf(names.map(stageName), said);
    const needed = [...new Set(names.flatMap((name) => needsOf(stages, name)))];
    const content = (
      <div
        title={wordStages(t, names, MOST_NAMED)}
        className={clsx(
          "flex h-full flex-col justify-center rounded-lg border px-2 py-1 text-xs/4",
          said[0]?.hollow ? "border-dashed border-edge bg-surface" : "border-tone/40 bg-tone-soft",
          // Like a pile of boxes.
          own.length > 1 && "shadow-[3px_3px_0_var(--color-line)]",
          said[0]?.tone,
        )}
      >
        {rows.map((row, at) => (
          <div key={at}>{row.content} </div>
        ))}
        {needed.length > 0 && <span className="sr-only">{t("graph.needs", { stages: wordStages(t, needed) })}</span>}
      </div>
    );
    const height = PADDING.y + LINE_HEIGHT * rows.reduce((sum, { lines }) => sum + lines, 0);
    return { key: names[0] ?? "", names, needs, height, content, isCut: rows.some(({ isCut }) => isCut) };
  });

  const isMany = stages.length > MOST_AT_A_GLANCE;
  return (
    <div className="-mx-4 -mb-4">
      {isMany && <Tally looks={[...looks.values()].flat()} />}
      <Drawing
        {...{ label, boxWidth, narrowestBox }}
        boxes={drawn}
        inView={Math.max(
          0,
          drawn.findIndex(({ names }) => names.includes(inView ?? "")),
        )}
        frame={{
          role: "group",
          tabIndex: 0,
          "aria-label": t("graph.drawing"),
          className:
            "max-h-[min(48rem,75dvh)] rounded-lg -outline-offset-2 in-[[role=dialog]]:max-h-[min(24rem,50dvh)]",
        }}
      />
      {(isMany || drawn.some(({ isCut }) => isCut)) && (
        <div className="space-y-1.5 px-4 pt-1 pb-3">
          {isRough && <p className="text-xs text-muted">{t("graph.rough")}</p>}
          <StageList {...props} />
        </div>
      )}
    </div>
  );
}
