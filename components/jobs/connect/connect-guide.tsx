import { clsx } from "clsx";
import { KeyRound } from "lucide-react";
import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import {
  configSnippet,
  crontabSnippet,
  curlSnippet,
  downloadSnippet,
  environmentSnippet,
  fitsCrontab,
  marksSnippet,
  runnerSnippet,
  wrapSnippet,
} from "@/components/jobs/snippets";
import { WebhookSecret } from "@/components/jobs/webhook-secret";
import { useStagesSystem } from "@/components/shell/connectors";
import { useHasRole } from "@/components/shell/current-user";
import { ActionButton } from "@/components/ui/action-button";
import { callApi } from "@/components/ui/call-api";
import { PANEL } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { FormSection } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { useBrowserValue } from "@/components/ui/use-browser-value";
import type { PingAddresses } from "@/lib/connectors/healthchecks/views";
import { TOKEN_PLACEHOLDER } from "@/lib/protocol/crontab";
import type { JobPage } from "@/lib/protocol/jobs";
import { isLine } from "@/lib/rules/decision/stage-graph";
import { AddressCard } from "./address-card";

const LONGEST_TOKEN_NAME = 100;

function WebhookSection({ job }: Pick<JobPage, "job">): ReactNode {
  const t = useTranslations("connect.webhook");
  return (
    <FormSection title={t("title")} lead={t("lead")}>
      <WebhookSecret job={job} />
    </FormSection>
  );
}

function SourceGuide({ job, system }: Pick<JobPage, "job"> & { system: string }): ReactNode {
  const t = useTranslations("connect");
  return (
    <>
      <Notice>{t("bySource", { system })}</Notice>
      {job.resume.via === "webhook" && (
        <div className={PANEL}>
          <WebhookSection job={job} />
        </div>
      )}
    </>
  );
}

function RunnerGuide({ page: { job, publicUrl } }: { page: JobPage }): ReactNode {
  const t = useTranslations("connect");
  const isAdmin = useHasRole("admin");
  const origin = useBrowserValue(() => location.origin, "");
  const [token, setToken] = useState<string>();
  const url = publicUrl ?? origin;

  async function makeToken(): Promise<void> {
    const name = job.name.length > LONGEST_TOKEN_NAME ? t("token.title") : job.name;
    setToken((await callApi<{ token: string }>("POST", "/tokens", { name, kind: "job", jobs: [job.name] })).token);
  }

  return (
    <div className={clsx(PANEL, "divide-y divide-line")}>
      <FormSection title={t("download.title")} lead={t("download.lead")}>
        <CodeBlock label={t("download.label")} text={downloadSnippet(url)} />
      </FormSection>
      <FormSection title={t("token.title")} lead={t("token.lead")}>
        {token && (
          <Notice role="status" tone="tone-amber" icon={KeyRound}>
            {t("token.shownOnce")}
          </Notice>
        )}
        {!token && isAdmin && (
          <div className="flex flex-wrap gap-2">
            <ActionButton icon={KeyRound} variant="primary" action={makeToken}>
              {t("token.make")}
            </ActionButton>
          </div>
        )}
        {!isAdmin && <Notice>{t("token.askAdmin")}</Notice>}
        <CodeBlock label={t("token.environment")} text={environmentSnippet(url, token ?? TOKEN_PLACEHOLDER)} />
      </FormSection>
      {/* A wrapped command's stages are a line, which would replace the graph. */}
      {isLine(job.stages) && (
        <FormSection title={t("wrap.title")} lead={t("wrap.lead")}>
          {fitsCrontab(job.schedule) ? (
            <>
              <CodeBlock
                label="crontab"
                text={crontabSnippet(job, job.schedule.cron, url, token ?? TOKEN_PLACEHOLDER)}
              />
              <p className="text-xs text-muted">{t("wrap.zone", { zone: job.schedule.timeZone })}</p>
            </>
          ) : (
            <CodeBlock label={t("wrap.command")} text={wrapSnippet(job)} />
          )}
          {(job.stages.length > 1 || job.stages[0]?.kind === "external") && (
            <>
              <Notice>{t("wrap.marksLead")}</Notice>
              <CodeBlock label="your-job.sh" text={marksSnippet(job.stages)} />
            </>
          )}
        </FormSection>
      )}
      <FormSection title={t("agent.title")} lead={t(job.resume.via === "agent" ? "agent.leadResumes" : "agent.lead")}>
        <CodeBlock label={t("agent.label")} text={runnerSnippet("agent", job.name)} />
      </FormSection>
      {job.resume.via === "webhook" && <WebhookSection job={job} />}
      <FormSection title={t("runner.title")} lead={t("runner.lead")}>
        <CodeBlock label="resumegate.yaml" text={configSnippet(job.name, job.stages)} />
        <CodeBlock label={t("runner.run")} text={runnerSnippet("run", job.name)} />
      </FormSection>
      <FormSection title={t("curl.title")} lead={t("curl.lead")}>
        <CodeBlock label={t("curl.script")} text={curlSnippet(job.name)} />
      </FormSection>
    </div>
  );
}

/** `pings` is null for those who may not see the addresses. */
export function ConnectWays({ page, pings }: { page: JobPage; pings: PingAddresses | null }): ReactNode {
  const t = useTranslations("connect.ping");
  // Decided once, so that the card does not move away from the person who has just made an address.
  const [pingsFirst] = useState(pings?.enabled);
  const system = useStagesSystem(page.source);
  if (system && !pingsFirst) return <SourceGuide job={page.job} system={system} />;
  const card = pings && (
    <div id="ping">
      <AddressCard job={page.job.name} addresses={pings} />
    </div>
  );
  const toCard = (words: ReactNode): ReactNode => (
    <a href="#ping" className="link">
      {words}
    </a>
  );
  return (
    <>
      {pingsFirst ? card : card && <p className="text-sm text-muted">{t.rich("offer", { link: toCard })}</p>}
      <RunnerGuide page={page} />
      {!pingsFirst && card}
    </>
  );
}
