import { KeyRound } from "lucide-react";
import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import type { Secret } from "@/components/settings/secret-dialog";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { ChoiceField, SelectField, TextArea, TextField } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import { Byline } from "@/components/ui/time";
import type { TokenKind, TokenView, UserView } from "@/lib/protocol/access";
import { LockedBadge } from "./access-review";

const isForJobs = (kind: TokenKind): boolean => kind === "job" || kind === "assistant";

function NewTokenDialog({ users, reveal }: { users: UserView[]; reveal: (secret: Secret) => void }): ReactNode {
  const t = useTranslations("settings.tokens");
  const [kind, setKind] = useState<TokenKind>("job");

  async function create({ name = "", userId, jobs = "" }: FormValues): Promise<void> {
    const listed = jobs
      .split("\n")
      .map((job) => job.trim())
      .filter(Boolean);
    const { token } = await callApi<{ token: string }>("POST", "/tokens", {
      name,
      kind,
      userId,
      jobs: listed.length > 0 ? listed : undefined,
    });
    reveal({ kind: kind === "wall" || kind === "assistant" ? kind : "token", name, text: token });
  }

  return (
    <FormDialog
      trigger={
        <Button icon={KeyRound} className="my-1">
          {t("create.title")}
        </Button>
      }
      title={t("create.title")}
      description={t("create.description")}
      submitLabel={t("create.submit")}
      onSubmit={create}
    >
      <TextField label={t("name")} name="name" autoComplete="off" required />
      <ChoiceField
        label={t("kind.label")}
        hint={t(`can.${kind}`)}
        value={kind}
        choices={["job", "user", "wall", "assistant"]}
        word={(each) => t(`kind.${each}`)}
        onChange={setKind}
      />
      {isForJobs(kind) && <TextArea label={t("jobs")} hint={t("jobsHint")} name="jobs" maxLength={undefined} />}
      {kind === "user" && (
        <SelectField label={t("person")} name="userId" options={users.map(({ id, name }) => [id, name])} />
      )}
    </FormDialog>
  );
}

function TokenRow({
  token: { id, name, kind, user, jobs, createdBy, createdAt, locked },
}: {
  token: TokenView;
}): ReactNode {
  const t = useTranslations("settings.tokens");
  const scope = isForJobs(kind) ? (jobs?.join(", ") ?? t("allJobs")) : user?.name;
  return (
    <li className="flex items-center gap-4 border-t border-line px-4 py-3">
      <div className="min-w-0 flex-1">
        <p className="flex flex-wrap items-center gap-x-2">
          <span className="min-w-0 font-medium">{name}</span>
          <Badge>{t(`kind.${kind}`)}</Badge>
          {locked && <LockedBadge />}
          <span className="min-w-0 text-sm text-muted">{scope}</span>
        </p>
        <Byline name={createdBy} at={createdAt} />
      </div>
      <FormDialog
        danger
        trigger={<Button size="small">{t("revoke.open")}</Button>}
        title={t("revoke.title", { name })}
        description={t("revoke.description")}
        submitLabel={t("revoke.open")}
        onSubmit={() => callApi("DELETE", `/tokens/${id}`)}
      />
    </li>
  );
}

export function Tokens({
  tokens,
  ...forNew
}: {
  tokens: TokenView[];
  users: UserView[];
  reveal: (secret: Secret) => void;
}): ReactNode {
  const t = useTranslations("settings.tokens");
  return (
    <Card flush title={t("title")} aside={<NewTokenDialog {...forNew} />}>
      {tokens.length === 0 && <p className="border-t border-line px-4 py-6 text-sm text-muted">{t("none")}</p>}
      <ul>
        {tokens.map((token) => (
          <TokenRow key={token.id} token={token} />
        ))}
      </ul>
    </Card>
  );
}
