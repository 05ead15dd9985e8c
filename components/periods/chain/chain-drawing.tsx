import { clsx } from "clsx";
import { Minus } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Drawing } from "@/components/periods/drawing/drawing";
import { lookOf, useLookWord } from "@/components/periods/state-look";
import { Link } from "@/components/ui/link";
import type { Chain, ChainNode } from "@/lib/protocol/chains";
import { decisionPath, jobPath } from "@/lib/protocol/links";

const BOX_WIDTH = 200;
/** Boxes narrow to this before the drawing scrolls, so that two fit side by side on a phone. */
const NARROWEST_BOX = 142;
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

export function ChainDrawing({ chain }: { chain: Chain }): ReactNode {
  const t = useTranslations("chains.graph");
  const { nodes } = chain;
  const extraLines = [nodes.some(({ job }) => isLong(job)), nodes.some((node) => hasOtherPeriod(node, chain))];
  const height = 56 + LINE_HEIGHT * extraLines.filter(Boolean).length;
  const positions = new Map(nodes.map(({ job }, at) => [job, at]));
  const boxes = nodes.map((node) => ({
    key: node.job,
    needs: node.needs.flatMap((need) => positions.get(need) ?? []),
    height,
    content: <JobBox node={node} chain={chain} />,
  }));
  return (
    <Drawing
      label={t("label")}
      boxes={boxes}
      boxWidth={BOX_WIDTH}
      narrowestBox={NARROWEST_BOX}
      inView={positions.get(chain.job) ?? 0}
      frame={{ className: "max-h-[min(30rem,70dvh)]" }}
    />
  );
}
