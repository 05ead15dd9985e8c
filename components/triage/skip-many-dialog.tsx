import { Undo2, SkipForward } from "lucide-react";
import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { callApi, withQuery } from "@/components/ui/call-api";
import { DialogFoot, Dialog } from "@/components/ui/dialog";
import { ShortList, Disclosure } from "@/components/ui/disclosure";
import { TextArea, TextField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { fromLocalInput } from "@/components/ui/local-time";
import { FailureNotice, Notice } from "@/components/ui/notice";
import { usePreferences } from "@/components/ui/preferences-context";
import { useAction, useApiRead } from "@/components/ui/use-api";
import { keyText } from "@/lib/base/collections";
import type { PeriodKey } from "@/lib/base/fields";
import type { Skippable, SkippableRow } from "@/lib/protocol/periods";
import type { TriageFilterControl } from "./filter-controls";
import { SkippableList, countPeriods, withoutCautions } from "./skippable-list";

export interface Outcome {
  skipped: SkippableRow[];
  left: PeriodKey[];
}

function SkipOutcome({ skipped, left }: Outcome): ReactNode {
  const t = useTranslations("triage.skip");
  const { run, busy, failure } = useAction();
  const [reopened, setReopened] = useState<number>();
  const [oneOfBatch] = skipped;

  async function undo(): Promise<void> {
    const { job, period, version } = oneOfBatch ?? {};
    const body = { job, period, version, wholeBatch: true, reason: t("undoReason") };
    setReopened((await callApi<{ reopened: number }>("POST", "/reopenings", body)).reopened);
  }

  return (
    <div className="space-y-4">
      {reopened === undefined ? (
        <Notice
          role="status"
          tone={left.length > 0 ? "tone-amber" : "tone-blue"}
          title={t("skipped", { count: countPeriods(skipped) })}
        >
          {oneOfBatch && <p>{t("undoLater")}</p>}
          {left.length > 0 && <p>{t("left", { count: left.length })}</p>}
          <ShortList items={left} shown={5}>
            {(stop) => (
              <li key={keyText(stop)}>
                {stop.job} · {stop.period}
              </li>
            )}
          </ShortList>
        </Notice>
      ) : (
        <Notice role="status" tone="tone-blue" title={t("reopened", { count: reopened })} />
      )}
      <FailureNotice failure={failure} />
      <DialogFoot leave={t("done")}>
        {oneOfBatch && reopened === undefined && (
          <Button busy={busy} onClick={() => run(undo)}>
            {!busy && <Undo2 />}
            {t("undo")}
          </Button>
        )}
      </DialogFoot>
    </div>
  );
}

type View = Pick<TriageFilterControl, "q" | "state" | "job" | "tag" | "from">;

interface TimeWindow {
  from: string;
  to: string;
}

/** The window can only narrow what Triage shows. */
function skippablePath({ q, state, job, tag, from }: View, window: TimeWindow): string {
  const starts = [from?.toISOString(), fromLocalInput(window.from)].filter(Boolean).sort();
  return withQuery("/skippable", {
    q,
    state: state.join(),
    job,
    tag: tag?.trim(),
    from: starts.at(-1),
    to: fromLocalInput(window.to),
  });
}

async function skip(chosen: SkippableRow[], reason: string | undefined): Promise<Outcome> {
  const periods = chosen.map(({ job, period, version, span, cautions }) => ({
    job,
    period,
    version,
    wholeSpan: span && true,
    despite: cautions.map(({ code }) => code),
  }));
  const { left } = await callApi<{ left: PeriodKey[] }>("POST", "/skips", { periods, reason });
  const leftIds = new Set(left.map(keyText));
  return { skipped: chosen.filter((stop) => !leftIds.has(keyText(stop))), left };
}

function SkipManyForm({ view }: { view: View }): ReactNode {
  const t = useTranslations("triage.skip");
  const { ownZone } = usePreferences();
  const [window, setWindow] = useState<TimeWindow>({ from: "", to: "" });
  const [outcome, setOutcome] = useState<Outcome>();
  const { run, busy, failure } = useAction();

  const found = useApiRead<Skippable>(skippablePath(view, window));
  const { items: stops = [], more = 0, unsafe = 0, otherTeams = 0 } = found.data ?? {};
  // By ID, so that a change of the window undoes no tick.
  const [chosenIds, setChosenIds] = useState<ReadonlySet<string>>();
  const chosen = chosenIds ? stops.filter((stop) => chosenIds.has(keyText(stop))) : withoutCautions(stops);

  if (outcome) return <SkipOutcome {...outcome} />;
  return (
    <Form className="space-y-4" onSubmit={({ reason }) => run(async () => setOutcome(await skip(chosen, reason)))}>
      {stops.length > 0 && (
        <SkippableList stops={stops} chosen={chosen} onChoose={(next) => setChosenIds(new Set(next.map(keyText)))} />
      )}
      {stops.length === 0 && !found.failure && (
        <p role="status" className="rounded-lg bg-sunken p-6 text-center text-sm text-muted">
          {t(found.data ? "none" : "looking")}
        </p>
      )}
      {unsafe > 0 && <p className="text-sm text-muted">{t("unsafe", { count: unsafe })}</p>}
      {otherTeams > 0 && <p className="text-sm text-muted">{t("otherTeams", { count: otherTeams })}</p>}
      {more > 0 && <p className="text-sm text-muted">{t("more", { count: more })}</p>}
      <Disclosure summary={t("narrow")}>
        <div className="grid gap-3 sm:grid-cols-2">
          {(["from", "to"] as const).map((end) => (
            <TextField
              key={end}
              label={t(end)}
              hint={ownZone}
              type="datetime-local"
              value={window[end]}
              onChange={(event) => setWindow({ ...window, [end]: event.target.value })}
            />
          ))}
        </div>
      </Disclosure>
      <TextArea label={t("reason")} name="reason" rows={2} required />
      <FailureNotice failure={found.failure ?? failure} />
      <DialogFoot>
        <Button type="submit" variant="primary" busy={busy} disabled={chosen.length === 0}>
          {t("submit", { count: countPeriods(chosen) })}
        </Button>
      </DialogFoot>
    </Form>
  );
}

export function SkipManyDialog({ view }: { view: View }): ReactNode {
  const t = useTranslations("triage.skip");
  const trigger = <Button icon={SkipForward}>{t("open")}</Button>;
  return (
    <Dialog wide readFirst title={t("title")} description={t("description")} trigger={trigger}>
      <SkipManyForm view={view} />
    </Dialog>
  );
}
