import { Forward, Hourglass, PenLine, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { LinkedText } from "@/components/ui/linked-text";
import { Byline, Time } from "@/components/ui/time";
import { useTranslator } from "@/components/ui/use-translator";
import { reviewWords, statusWords } from "@/lib/features/handoffs/words";
import type { HandoffView } from "@/lib/protocol/handoffs";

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
