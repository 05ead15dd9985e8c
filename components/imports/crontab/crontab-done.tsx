import { clsx } from "clsx";
import { Check, KeyRound } from "lucide-react";
import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { downloadSnippet } from "@/components/jobs/snippets";
import { useHasRole } from "@/components/shell/current-user";
import { ActionButton } from "@/components/ui/action-button";
import { buttonClass } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { PANEL } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { TextField } from "@/components/ui/fields";
import { FormSection } from "@/components/ui/form";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { SHARED_BIN, withToken, type CrontabImport } from "@/lib/protocol/crontab";
import { CrontabNotes, CrontabProblems } from "./crontab-preview";

export function CrontabDone({ answer }: { answer: CrontabImport }): ReactNode {
  const t = useTranslations("crontab.done");
  const isAdmin = useHasRole("admin");
  const [token, setToken] = useState("");
  const { jobs, crontab, needsToken, serverUrl } = answer;
  const isShared = crontab.includes(`${SHARED_BIN}/resumegate run`);
  const isOwn = crontab.includes('"$HOME/.local/bin/resumegate" run');

  async function makeToken(): Promise<void> {
    const body = { name: t("tokenName"), kind: "job", jobs: [...new Set(jobs.map(({ name }) => name))] };
    setToken((await callApi<{ token: string }>("POST", "/tokens", body)).token);
  }

  return (
    <>
      <Notice
        role="status"
        tone="tone-blue"
        icon={Check}
        title={t("title", { count: jobs.filter(({ status }) => status === "new").length })}
        actions={
          <Link href="/jobs" className={buttonClass()}>
            {t("toJobs")}
          </Link>
        }
      >
        {t("lead")}
      </Notice>
      <CrontabProblems problems={answer.problems} />
      <div className={clsx(PANEL, "divide-y divide-line")}>
        <FormSection title={t("runner")} lead={t("runnerLead")}>
          {isShared && <CodeBlock label={t("forEveryone")} text={downloadSnippet(serverUrl, SHARED_BIN)} />}
          {(isOwn || !isShared) && <CodeBlock label={t("forOneUser")} text={downloadSnippet(serverUrl)} />}
        </FormSection>
        <FormSection title={t("crontab")} lead={t("crontabLead")}>
          {needsToken && (
            <TextField
              label={t("token")}
              hint={t("tokenHint")}
              value={token}
              onChange={(event) => setToken(event.target.value.trim())}
              autoComplete="off"
              spellCheck={false}
            />
          )}
          {needsToken && !token && (
            <Notice
              tone="tone-amber"
              icon={KeyRound}
              actions={
                isAdmin && (
                  <ActionButton variant="primary" action={makeToken}>
                    {t("makeToken")}
                  </ActionButton>
                )
              }
            >
              {t("needsToken")}
            </Notice>
          )}
          <CodeBlock label={t("wrapped")} text={token ? withToken(crontab, token) : crontab} />
        </FormSection>
      </div>
      <CrontabNotes notes={answer.notes} />
    </>
  );
}
