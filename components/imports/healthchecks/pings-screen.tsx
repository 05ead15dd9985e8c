"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useHasRole, NeedsRole } from "@/components/shell/current-user";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { TextField } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { PageHeading, PageTitle } from "@/components/ui/page-heading";
import type { PingKeyView } from "@/lib/connectors/healthchecks/views";
import { ImportCard } from "./import-card";

function KeyCard({ pingKey: { set, key } }: { pingKey: PingKeyView }): ReactNode {
  const t = useTranslations("pings");
  const isAdmin = useHasRole("admin");
  const title = t(set ? "key.replace" : "key.set");
  return (
    <Card title={t("key.title")}>
      <div className="space-y-3">
        <p className="text-sm text-muted">{t("key.body")}</p>
        {key && <CodeBlock label={t("key.label")} text={key} />}
        {set && !key && <Notice tone="tone-amber">{t("unreadable")}</Notice>}
        {!set && <Notice>{t("key.none")}</Notice>}
        {isAdmin ? (
          <FormDialog
            danger={set}
            trigger={<Button>{title}</Button>}
            title={title}
            description={t("key.description")}
            onSubmit={(values) => callApi("POST", "/ping-key", values)}
          >
            <TextField label={t("key.own")} hint={t("key.ownHint")} name="key" autoComplete="off" spellCheck={false} />
          </FormDialog>
        ) : (
          <p className="text-sm text-muted">{t("key.adminOnly")}</p>
        )}
      </div>
    </Card>
  );
}

/** `pingKey` is null for those who may not see it. */
export function PingsScreen({ pingKey }: { pingKey: PingKeyView | null }): ReactNode {
  const t = useTranslations("pings");
  return (
    <div className="max-w-4xl space-y-4">
      <PageTitle>{t("title")}</PageTitle>
      <PageHeading title={t("title")} lead={t("lead")} />
      {pingKey ? (
        <>
          <ImportCard />
          <KeyCard pingKey={pingKey} />
          <Card title={t("move.title")}>
            <p className="mb-3 text-sm text-muted">{t("move.body")}</p>
            <CodeBlock label={t("move.label")} text={pingKey.baseUrl} />
          </Card>
        </>
      ) : (
        <NeedsRole role="responder" />
      )}
    </div>
  );
}
