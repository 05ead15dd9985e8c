import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useEntryAction, useEntryDetails } from "@/components/periods/history-words";
import { useCurrentUser } from "@/components/shell/current-user";
import { DialogHost } from "@/components/ui/dialog";
import { Disclosure, ShortList } from "@/components/ui/disclosure";
import { PageFacts, type WatchedFacts } from "@/components/ui/unseen-changes";
import type { AuditEntryView } from "@/lib/protocol/audit";
import { mainRun } from "@/lib/protocol/periods";
import { useWhatHappened } from "./period-words";
import { RunRecord } from "./run-record";
import { useItemWords } from "./use-item-words";

interface Mark {
  version: number;
  reason: string;
  /** The newest history entry by somebody else. */
  entryId?: number;
}

/** An assistant's are left out, because they must hold nobody up. */
function useOthersEntries(): AuditEntryView[] {
  const user = useCurrentUser();
  return useDecisionPage().history.filter(({ actor }) => actor.id !== user.id && actor.kind !== "assistant");
}

function PeriodChanges({ since }: { since: string }): ReactNode {
  const t = useTranslations("ways.outdated");
  const { version, entryId = Infinity } = JSON.parse(since) as Mark;
  const { decision } = useDecisionPage();
  const wordsOf = useItemWords();
  const action = useEntryAction();
  const details = useEntryDetails((item) => wordsOf(item).question);
  const entries = useOthersEntries().filter(({ id }) => id > entryId);
  const run = version === decision.version ? undefined : mainRun(decision);
  return (
    <>
      <p>{useWhatHappened()}</p>
      <ShortList items={entries} shown={3} className="space-y-1 empty:hidden">
        {(entry) => (
          <li key={entry.id} className="wrap-anywhere">
            <span className="font-medium">{entry.actor.name}</span> {action(entry)}
            <span className="block text-muted">{details(entry)}</span>
          </li>
        )}
      </ShortList>
      {run && (
        <Disclosure summary={t("record")}>
          <RunRecord run={run} />
        </Disclosure>
      )}
    </>
  );
}

/** The period's facts and verdict, and with `entryId` what others have done too. */
export function usePeriodFacts(entryId?: number): WatchedFacts {
  const { version, reason } = useDecisionPage().decision;
  return { mark: JSON.stringify({ version, reason, entryId } satisfies Mark), Changes: PeriodChanges };
}

/** A dialog covers the page, so each one says what has happened to the period since it was opened. */
export function PeriodDialogHost({ children }: { children: ReactNode }): ReactNode {
  const facts = usePeriodFacts(useOthersEntries()[0]?.id ?? 0);
  return (
    <PageFacts value={facts}>
      <DialogHost>{children}</DialogHost>
    </PageFacts>
  );
}
