import { SkipForward } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { callApi, withQuery } from "@/components/api/call-api";
import { useAction } from "@/components/api/use-action";
import { useApiRead } from "@/components/api/use-api-read";
import { usePreferences } from "@/components/shell/preferences-context";
import { useNow } from "@/components/time/clock";
import { fromLocalInput, toLocalInput } from "@/components/time/local-time";
import { Button } from "@/components/ui/button";
import { Dialog, DialogFoot } from "@/components/ui/dialog";
import { FailureNotice } from "@/components/ui/failure-notice";
import { TextArea, TextField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import type { PeriodKey } from "@/lib/fields";
import type { PeriodRow } from "@/lib/periods/views";
import { lastEvening } from "./last-evening";
import { SkippableList, stopId } from "./skippable-list";

const MINUTE_MS = 60_000;

interface Scope {
  job: string | null;
  from: Date | null;
}

interface Outcome {
  skipped: number;
  left: PeriodKey[];
}

function SkipOutcome({ skipped, left }: Outcome): ReactNode {
  const t = useTranslations("triage.skip");
  return (
    <div className="space-y-4">
      <Notice
        role="status"
        tone={left.length > 0 ? "tone-amber" : "tone-blue"}
        title={t("skipped", { count: skipped })}
      >
        {left.length > 0 && <p>{t("left", { count: left.length })}</p>}
        {left.map((stop) => (
          <p key={stopId(stop)}>
            {stop.job} · {stop.period}
          </p>
        ))}
      </Notice>
      <DialogFoot leave={t("done")} />
    </div>
  );
}

function SkipManyForm(scope: Scope): ReactNode {
  const t = useTranslations("triage.skip");
  const now = useNow();
  const { ownZone } = usePreferences();
  const [from, setFrom] = useState(() => toLocalInput((scope.from ?? lastEvening(now)).getTime()));
  const [to, setTo] = useState(() => toLocalInput(now + 2 * MINUTE_MS));
  const [kept, setKept] = useState<ReadonlySet<string>>(new Set());
  const [outcome, setOutcome] = useState<Outcome>();
  const { run, busy, failure } = useAction();

  const window = { from: fromLocalInput(from), to: fromLocalInput(to) };
  const complete = !!window.from && !!window.to;
  const found = useApiRead<{ items: PeriodRow[] }>(
    complete ? withQuery("/skippable", { ...window, job: scope.job }) : null,
  );
  const chosen = found.data?.items.filter((stop) => !kept.has(stopId(stop))) ?? [];

  async function skip(reason: string | undefined): Promise<void> {
    const periods = chosen.map(({ job, period, version }) => ({ job, period, version }));
    setOutcome(await callApi<Outcome>("POST", "/skips", { periods, reason }));
  }

  if (outcome) return <SkipOutcome {...outcome} />;
  return (
    <Form className="space-y-4" onSubmit={({ reason }) => run(() => skip(reason))}>
      <div className="grid gap-3 sm:grid-cols-2">
        <TextField
          label={t("from")}
          hint={ownZone}
          type="datetime-local"
          required
          value={from}
          onChange={(event) => setFrom(event.target.value)}
        />
        <TextField
          label={t("to")}
          hint={ownZone}
          type="datetime-local"
          required
          value={to}
          onChange={(event) => setTo(event.target.value)}
        />
      </div>
      {scope.job && <p className="text-sm text-muted">{t("onlyJob", { job: scope.job })}</p>}
      {complete && !found.failure && <SkippableList stops={found.data?.items} kept={kept} onKept={setKept} />}
      <TextArea label={t("reason")} name="reason" rows={2} required />
      <FailureNotice failure={found.failure ?? failure} />
      <DialogFoot>
        <Button type="submit" variant="primary" busy={busy} disabled={chosen.length === 0}>
          {t("submit", { count: chosen.length })}
        </Button>
      </DialogFoot>
    </Form>
  );
}

export function SkipManyDialog(scope: Scope): ReactNode {
  const t = useTranslations("triage.skip");
  const trigger = (
    <Button>
      <SkipForward />
      <span className="max-sm:sr-only">{t("open")}</span>
    </Button>
  );
  return (
    <Dialog wide title={t("title")} description={t("description")} trigger={trigger}>
      <SkipManyForm {...scope} />
    </Dialog>
  );
}
