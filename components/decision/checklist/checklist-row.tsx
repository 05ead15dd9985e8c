import { clsx } from "clsx";
import { Check, Search, TriangleAlert } from "lucide-react";
import { useTranslations } from "next-intl";
import { useId, type ReactNode } from "react";
import { FindingsGlance, QuestionFindings } from "@/components/decision/findings/assistant-findings";
import { FindingList, FindingSummary } from "@/components/decision/findings/finding-list";
import { hostFindings, type HostFinding } from "@/components/decision/findings/host-findings";
import { tallyOfAnswers } from "@/components/decision/items/stage-items";
import { useItemWords } from "@/components/decision/use-item-words";
import { useDecisionPage } from "@/components/periods/decision-context";
import { Badge } from "@/components/ui/badge";
import { LinkedText } from "@/components/ui/linked-text";
import { Byline, Time } from "@/components/ui/time";
import type { StageItemsView } from "@/lib/protocol/items";
import type { ChecklistItemView } from "@/lib/protocol/periods";
import { doubtsOf } from "@/lib/protocol/questions";
import { ITEM_ANSWERS } from "@/lib/rules/decision/items";
import { ANSWER_LOOKS } from "./answer-buttons";
import { Evidence } from "./evidence";

function Standing({ entry: { answer, given, voided } }: { entry: ChecklistItemView }): ReactNode {
  const t = useTranslations("checklist");
  if (answer) {
    return (
      <Badge tone={ANSWER_LOOKS[answer].tone} icon={ANSWER_LOOKS[answer].icon}>
        {t(`answer.${answer}`)}
      </Badge>
    );
  }
  if (!given || !voided) return null;
  return (
    <Badge hollow tone="tone-amber">
      <s>{t(`answer.${given.answer}`)}</s> {t(voided === "lapsed" ? "lapsed" : "void")}
    </Badge>
  );
}

/** How the items in doubt have been answered so far. */
function Tally({ items }: { items: StageItemsView }): ReactNode {
  const t = useTranslations();
  const counts = tallyOfAnswers(items);
  return ITEM_ANSWERS.filter((answer) => counts[answer] > 0).map((answer) => {
    const name = t(`checklist.answer.${answer}`);
    return (
      <Badge key={answer} tone={ANSWER_LOOKS[answer].tone} icon={ANSWER_LOOKS[answer].icon}>
        {items.asked > 1 ? t("batch.choice", { name, count: counts[answer] }) : name}
      </Badge>
    );
  });
}

export function Advice({ item }: { item: string }): ReactNode {
  const t = useTranslations("checklist");
  const { how, trap } = useItemWords()(item);
  return (
    <>
      {how && (
        <p className="flex gap-2 text-sm">
          <Search role="img" aria-hidden={false} aria-label={t("howToCheck")} className="mt-0.5 text-muted" />
          <LinkedText text={how} />
        </p>
      )}
      {trap && (
        <p className="tone-amber flex gap-2 text-sm text-muted">
          <TriangleAlert role="img" aria-hidden={false} aria-label={t("trap")} className="mt-0.5 text-tone" />
          {trap}
        </p>
      )}
    </>
  );
}

function Guidance({ entry, findings }: { entry: ChecklistItemView; findings: HostFinding[] }): ReactNode {
  const { item, given, answer, lapsesAt } = entry;
  const t = useTranslations("checklist");
  return (
    <>
      <Evidence item={item} />
      <FindingList findings={findings} />
      <Advice item={item} />
      {given && answer && (
        <p className="flex flex-wrap gap-x-3 text-xs text-muted">
          <Byline name={given.by.name} at={given.at} />
          {lapsesAt && <span>{t.rich("lapsesAt", { time: () => <Time at={lapsesAt} /> })}</span>}
        </p>
      )}
    </>
  );
}

interface Props {
  entry: ChecklistItemView;
  number: number;
  open: boolean;
  onOpen: () => void;
  /** The answer buttons, shown while it is open. */
  children: ReactNode;
}

export function ChecklistRow({ entry, number, open, onOpen, children }: Props): ReactNode {
  const questionId = useId();
  const { question } = useItemWords()(entry.item);
  const { answer, given } = entry;
  const t = useTranslations("probes");
  const batch = useTranslations("batch");
  const { decision } = useDecisionPage();
  const { probes, gate, checklist } = decision;
  const doubts = doubtsOf(decision, entry.item);
  const findings = hostFindings(probes).filter(({ item }) => item === entry.item);
  const contradicted = gate.disagreements.some(({ item }) => item === entry.item);
  return (
    <li
      data-item={entry.item}
      className={clsx("border-t border-line", open && "shadow-[inset_3px_0_var(--color-action)]")}
    >
      <h3>
        <button
          type="button"
          aria-expanded={open}
          onClick={(event) => event.detail > 1 || onOpen()}
          className={clsx(
            "flex w-full items-start gap-3 px-4 py-2.5 text-left -outline-offset-2",
            !open && "hover:bg-sunken",
          )}
        >
          <span
            aria-hidden
            className={clsx(
              "flex size-5.5 shrink-0 items-center justify-center rounded-full border text-xs font-medium",
              open
                ? "border-action bg-action text-white"
                : answer
                  ? "border-transparent bg-sunken text-muted"
                  : "border-edge text-muted",
            )}
          >
            {answer && !open ? <Check className="size-3.5" /> : number}
          </span>
          <span className="min-w-0 flex-1">
            <span id={questionId} className={clsx(open ? "text-lg/5.5 font-semibold" : answer && "text-muted")}>
              {question}
            </span>
            {answer && given && !open && <span className="ml-2 text-xs text-muted max-sm:hidden">{given.by.name}</span>}
            {answer && given?.note && <span className="block text-sm text-muted italic">{given.note}</span>}
            <span className="mt-1 flex flex-wrap gap-1.5 *:whitespace-normal empty:hidden">
              {!open && <FindingSummary findings={findings} />}
              {doubts && doubts.asked > 1 && <Tally items={doubts} />}
              {doubts && doubts.asked > 1 && doubts.unanswered > 0 && (
                <Badge hollow>{batch("doubts.unanswered", { count: doubts.unanswered })}</Badge>
              )}
              {contradicted && (
                <Badge tone="tone-red" icon={TriangleAlert}>
                  {t("contradicted")}
                </Badge>
              )}
            </span>
            {!open && <FindingsGlance item={entry.item} />}
          </span>
          {doubts ? doubts.asked === 1 && <Tally items={doubts} /> : <Standing entry={entry} />}
        </button>
      </h3>
      {open && (
        <div role="group" aria-labelledby={questionId} className="space-y-2.5 px-4 pb-3.5 sm:pl-12.5">
          {checklist.includes(entry) && <Guidance entry={entry} findings={findings} />}
          {children}
          {/* Below the answers, so that one which arrives moves no button under the pointer. */}
          <QuestionFindings item={entry.item} />
        </div>
      )}
    </li>
  );
}
