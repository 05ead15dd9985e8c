import { clsx } from "clsx";
import { Minus } from "lucide-react";
import { useTranslations } from "next-intl";
import { useEffect, useId, useMemo, useRef, type CSSProperties, type ReactNode } from "react";
import { lookOf, useLookWord } from "@/components/periods/state-look";
import { Link } from "@/components/ui/link";
import type { Chain, ChainNode } from "@/lib/protocol/chains";
import { decisionPath, jobPath } from "@/lib/protocol/links";
import { BOX_WIDTH, layOutChain, type ChainLayout } from "./layout";

/** Boxes narrow to this before the drawing scrolls, so that two fit side by side on a phone. */
const NARROWEST_BOX = 142;
/** With more lines than this nobody can follow one, and laying them out would hold up the page. */
const MOST_EDGES = 300;
const LINE_HEIGHT = 16;
const NO_RECORD = { tone: "tone-gray", icon: Minus, hollow: true } as const;

/** Whether a name may need a second line. A character outside Latin is about twice as wide. */
const isLong = (name: string): boolean => name.replace(/[^ -ÿ]/g, "..").length > 16;
const hasOtherPeriod = (node: ChainNode, chain: Chain): boolean => node.period !== null && node.period !== chain.period;

function JobBox({ node, chain }: { node: ChainNode; chain: Chain }): ReactNode {
  const t = useTranslations();
  const lookWord = useLookWord();
  const { job, period, verdict, jobConfirmed, needs } = node;
  const look = verdict && lookOf(verdict, jobConfirmed);
  const { tone, icon: Icon, hollow } = look ?? NO_RECORD;
  const word = look ? lookWord(look.word) : t("chains.graph.noRecord");
  return (
    <Link
      href={verdict && period !== null ? decisionPath(job, period) : jobPath(job)}
      aria-current={job === chain.job || undefined}
      title={`${job}: ${verdict ? t(`states.reason.${verdict.reason}`) : word}`}
      className={clsx(
        "flex h-full flex-col justify-center rounded-lg border px-2 py-1 hover:border-tone aria-[current]:border-transparent aria-[current]:ring-2 aria-[current]:ring-ink",
        hollow ? "border-dashed border-tone bg-surface" : "border-tone/30 bg-tone-soft",
        tone,
      )}
    >
      <span className="line-clamp-2 shrink-0 text-sm/4 font-medium wrap-anywhere">{job}</span>{" "}
      {hasOtherPeriod(node, chain) && <span className="shrink-0 truncate text-xs text-muted">{period} </span>}
      <span className="mt-0.5 flex gap-1 text-xs/3.5 font-medium text-tone">
        <Icon className="size-3.5" />
        <span className="line-clamp-2">{word}</span>
      </span>
      {needs.length > 0 && (
        <span className="sr-only"> {t("chains.graph.needs", { jobs: needs.join(t("common.listSeparator")) })}</span>
      )}
    </Link>
  );
}

function Edges({ layout: { width, height, edges } }: { layout: ChainLayout }): ReactNode {
  const arrow = useId();
  return (
    <svg
      aria-hidden
      viewBox={`0 0 ${width} ${height}`}
      preserveAspectRatio="none"
      className="absolute size-full overflow-visible fill-none stroke-edge"
    >
      <marker id={arrow} markerWidth="6" markerHeight="8" refX="6" refY="4" orient="auto" markerUnits="userSpaceOnUse">
        <path d="M0,0L6,4L0,8z" className="fill-edge stroke-none" />
      </marker>
      {edges.map(({ from, to, path }) => (
        <path key={`${from} ${to}`} data-edge d={path} markerEnd={`url(#${arrow})`} vectorEffect="non-scaling-stroke" />
      ))}
    </svg>
  );
}

/** A list of links, placed over the lines between them. The list alone says all that the lines do. */
export function ChainDrawing({ chain }: { chain: Chain }): ReactNode {
  const t = useTranslations("chains.graph");
  const { nodes } = chain;
  const extraLines = [nodes.some(({ job }) => isLong(job)), nodes.some((node) => hasOtherPeriod(node, chain))];
  const boxHeight = 56 + LINE_HEIGHT * extraLines.filter(Boolean).length;

  // As text, so that a live update which only changes a state does not lay the chain out again.
  const positions = new Map(nodes.map(({ job }, at) => [job, at]));
  const shape = JSON.stringify(nodes.map(({ needs }) => needs.flatMap((need) => positions.get(need) ?? [])));
  const layout = useMemo(() => {
    const needs: number[][] = JSON.parse(shape);
    return needs.flat().length > MOST_EDGES ? null : layOutChain(needs, boxHeight);
  }, [shape, boxHeight]);

  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // Not `scrollIntoView`, which would move the page as well.
    const outer = frame.current;
    const own = outer?.querySelector("[aria-current]")?.getBoundingClientRect();
    if (!outer || !own) return;
    const { x, y, width, height } = outer.getBoundingClientRect();
    outer.scrollBy(own.x + own.width / 2 - x - width / 2, own.y + own.height / 2 - y - height / 2);
  }, [chain.job, shape]);

  function place(at: number): CSSProperties | undefined {
    const box = layout?.boxes[at];
    if (!layout || !box) return undefined;
    const share = (length: number): string => `${((100 * length) / layout.width).toFixed(3)}%`;
    const [left, width] = [share(box.x - BOX_WIDTH / 2), share(BOX_WIDTH)];
    return { position: "absolute", left, width, top: box.y - boxHeight / 2, height: boxHeight };
  }

  const size = layout && {
    height: layout.height,
    maxWidth: layout.width,
    minWidth: Math.round((layout.width * NARROWEST_BOX) / BOX_WIDTH),
  };
  return (
    <div ref={frame} className="max-h-[min(30rem,70dvh)] overflow-auto">
      <div className="box-content min-w-min px-4 pt-1 pb-4">
        <div className="relative mx-auto" style={size ?? undefined}>
          {layout && <Edges layout={layout} />}
          <ol
            aria-label={t("label")}
            className={clsx(!layout && "grid grid-cols-[repeat(auto-fill,minmax(9rem,1fr))] gap-2")}
          >
            {nodes.map((node, at) => (
              <li key={node.job} className="relative" style={place(at)}>
                <JobBox node={node} chain={chain} />
              </li>
            ))}
          </ol>
        </div>
      </div>
    </div>
  );
}
