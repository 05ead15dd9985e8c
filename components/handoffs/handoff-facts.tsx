import { clsx } from "clsx";
import { Forward, Hourglass, PenLine, Undo2, Check, CircleHelp, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { StageStrip } from "@/components/periods/stage-graph/stage-strip";
import type { Tone } from "@/components/ui/badge";
import { LinkedText } from "@/components/ui/linked-text";
import { Notice } from "@/components/ui/notice";
import { useTranslator } from "@/components/ui/preferences-context";
import { Byline, Time } from "@/components/ui/time";
import { reviewWords, statusWords, changeWords, pointParts, verdictWords } from "@/lib/features/handoffs/words";
import type { HandoffView, Point } from "@/lib/protocol/handoffs";

const REVIEW_ICONS = { waiting: Hourglass, signed_off: PenLine, sent_back: Undo2 };

/** Where it stands with its recipient, and with the lead. */
export function HandoffStatus({ handoff }: { handoff: HandoffView }): ReactNode {
  const t = useTranslator();
  const { from, createdAt, review } = handoff;
  const reviewed = reviewWords(t, handoff);
  const ReviewIcon = REVIEW_ICONS[review?.outcome ?? "waiting"];
  return (
    <div role="status" className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-2 gap-y-1.5 text-sm">
      <Forward className="mt-0.5 text-muted" />
      <p>
        <span className="mr-2 font-semibold">{statusWords(t, handoff)}</span>{" "}
        <span className="inline-block">
          <Byline name={t("handoffs.fromTo", { from: from.name, to: handoff.to.name })} at={createdAt} />
        </span>
      </p>
      {reviewed && <ReviewIcon className="mt-0.5 text-muted" />}
      {reviewed && (
        <div>
          <span className="mr-2 font-semibold">{reviewed}</span>{" "}
          {review && (
            <span className="inline-block text-xs text-muted">
              <Time at={review.at} />
            </span>
          )}
          {review?.note && (
            <p>
              <LinkedText text={review.note} />
            </p>
          )}
        </div>
      )}
    </div>
  );
}

interface PointsProps {
  name: "confirmed" | "unknown";
  tone: Tone;
  icon: LucideIcon;
  points: Point[];
}

function Points({ name, tone, icon: Icon, points }: PointsProps): ReactNode {
  const t = useTranslator();
  return (
    <div
      role="group"
      aria-label={t(`handoffs.${name}`)}
      className={clsx("min-w-0 rounded-lg border border-line p-3", tone)}
    >
      <p className="flex items-center gap-1.5 font-semibold text-tone">
        <Icon />
        {t(`handoffs.${name}`)}
      </p>
      {points.length === 0 && (
        <p className="mt-1.5 text-muted">{t(name === "unknown" ? "handoffs.noneUnknown" : "handoffs.noneConfirmed")}</p>
      )}
      <ul className="mt-1.5 space-y-2 empty:hidden">
        {points.map((point, position) => {
          const { subject, finding, source } = pointParts(t, point);
          return (
            <li key={position}>
              <p>{subject}</p>
              <p>
                <span className="mr-2 font-semibold">{finding}</span>
                {source && (
                  <span className="text-muted">
                    <LinkedText text={source} />
                  </span>
                )}
              </p>
            </li>
          );
        })}
      </ul>
    </div>
  );
}

export function Changes({ handoff: { changes, review } }: { handoff: HandoffView }): ReactNode {
  const t = useTranslator();
  if (changes.length === 0) return null;
  return (
    <Notice
      role={review ? undefined : "status"}
      tone={review ? "tone-gray" : "tone-amber"}
      title={t(review ? "handoffs.change.titleReviewed" : "handoffs.change.title")}
    >
      <ul className="list-disc space-y-0.5 pl-4">
        {changes.map((change, position) => (
          <li key={position}>{changeWords(t, change)}</li>
        ))}
      </ul>
    </Notice>
  );
}

/** What a hand-off froze, and how things have moved since. */
export function HandoffFacts({ handoff }: { handoff: HandoffView }): ReactNode {
  const t = useTranslator();
  const { snapshot, condition } = handoff;
  return (
    <div className="space-y-3 text-sm">
      <div>
        <p className="text-xs text-muted">{t("handoffs.condition")}</p>
        <p className="text-base">
          <LinkedText text={condition} />
        </p>
      </div>
      <div>
        <p className="text-xs text-muted">{t("handoffs.then")}</p>
        <p className="flex flex-wrap items-center gap-x-3">
          {verdictWords(t, snapshot)}
          {snapshot.stages.length > 0 && <StageStrip stages={snapshot.stages} />}
        </p>
      </div>
      <div className="grid grid-cols-1 gap-3 sm:grid-cols-2">
        <Points name="confirmed" tone="tone-blue" icon={Check} points={snapshot.confirmed} />
        <Points name="unknown" tone="tone-amber" icon={CircleHelp} points={snapshot.unknown} />
      </div>
      <Changes handoff={handoff} />
    </div>
  );
}
