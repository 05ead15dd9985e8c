import { UserPlus } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { Secret } from "@/components/settings/secret-dialog";
import { useCurrentUser } from "@/components/shell/current-user";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { SelectField, TextField } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form";
import { FormDialog, type FormDialogProps } from "@/components/ui/form-dialog";
import type { Role, UserView } from "@/lib/protocol/access";
import { LockedBadge } from "./access-review";

type Reveal = (secret: Secret) => void;

function RoleField({ role }: { role: Role }): ReactNode {
  const t = useTranslations();
  // An admin holds every role.
  const { roles } = useCurrentUser();
  return (
    <>
      <SelectField
        label={t("settings.people.role")}
        name="role"
        defaultValue={role}
        options={roles.map((each) => [each, t(`common.role.${each}`)])}
      />
      <dl className="grid grid-cols-[auto_1fr] gap-x-3 gap-y-1 text-xs">
        {roles.map((each) => (
          <div key={each} className="contents">
            <dt className="font-medium">{t(`common.role.${each}`)}</dt>
            <dd className="text-muted">{t(`settings.people.can.${each}`)}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}

function PersonRow({
  user: { id, name, email, role, joined, linked, locked },
  reveal,
}: {
  user: UserView;
  reveal: Reveal;
}): ReactNode {
  const t = useTranslations("settings.people");
  const roleName = useTranslations("common.role");
  const access = useTranslations("access");
  const isCurrentUser = useCurrentUser().id === id;

  async function makeLink(): Promise<void> {
    const { inviteUrl } = await callApi<{ inviteUrl: string }>("POST", `/users/${id}/invitation`, {});
    reveal({ kind: "link", name, text: inviteUrl });
  }

  const dialog = (act: "correct" | "changeRole" | "newLink" | "remove"): Omit<FormDialogProps, "onSubmit"> => ({
    trigger: <Button size="small">{t(`${act}.open`)}</Button>,
    title: t(`${act}.title`, { name }),
    description: t(`${act}.description`),
    submitLabel: t(`${act}.open`),
  });

  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-2 border-t border-line px-4 py-3">
      <div className="min-w-0 flex-1 basis-56">
        <p className="flex flex-wrap items-center gap-2">
          <span className="min-w-0 font-medium">{name}</span>
          <Badge>{roleName(role)}</Badge>
          {isCurrentUser && <Badge tone="tone-blue">{t("you")}</Badge>}
          {!joined && <Badge hollow>{t("invited")}</Badge>}
          {locked && <LockedBadge />}
        </p>
        <p className="text-sm text-muted">{email}</p>
      </div>
      <div className="flex flex-wrap gap-2">
        {!isCurrentUser && (
          <FormDialog danger {...dialog("remove")} onSubmit={() => callApi("DELETE", `/users/${id}`)} />
        )}
        <FormDialog {...dialog("newLink")} onSubmit={makeLink} />
        <FormDialog
          {...dialog("correct")}
          submitLabel={t("correct.submit")}
          editing={{ name, email }}
          onSubmit={(values) => callApi("PATCH", `/users/${id}`, values)}
        >
          <TextField label={access("name")} name="name" defaultValue={name} autoComplete="off" required />
          <TextField
            label={access("email")}
            hint={t(linked ? "correct.linked" : joined ? "correct.joined" : "correct.invited")}
            name="email"
            type="email"
            defaultValue={email}
            autoComplete="off"
            required
          />
        </FormDialog>
        <FormDialog {...dialog("changeRole")} onSubmit={(values) => callApi("PATCH", `/users/${id}`, values)}>
          <RoleField role={role} />
        </FormDialog>
      </div>
    </li>
  );
}

export function People({ users, reveal }: { users: UserView[]; reveal: Reveal }): ReactNode {
  const t = useTranslations("settings.people");
  const access = useTranslations("access");

  async function invite(values: FormValues): Promise<void> {
    const { inviteUrl } = await callApi<{ inviteUrl: string }>("POST", "/users", values);
    reveal({ kind: "link", name: values.name ?? "", text: inviteUrl });
  }

  const inviteDialog = (
    <FormDialog
      trigger={
        <Button icon={UserPlus} variant="primary" className="my-1">
          {t("invite.title")}
        </Button>
      }
      title={t("invite.title")}
      description={t("invite.description")}
      submitLabel={t("invite.submit")}
      onSubmit={invite}
    >
      <TextField label={access("name")} name="name" autoComplete="off" required />
      <TextField label={access("email")} name="email" type="email" autoComplete="off" required />
      <RoleField role="responder" />
    </FormDialog>
  );
  return (
    <Card flush title={t("title")} aside={inviteDialog}>
      <ul>
        {users.map((user) => (
          <PersonRow key={user.id} user={user} reveal={reveal} />
        ))}
      </ul>
    </Card>
  );
}
