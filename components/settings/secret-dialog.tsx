import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { CodeBlock } from "@/components/ui/code-block";
import { Dialog, DialogFoot } from "@/components/ui/dialog";

export interface Secret {
  kind: "link" | "token" | "webhook";
  /** Whom or what it is for. */
  name: string;
  text: string;
}

/** The server never gives it out again, so this is the one time that it can be shown. */
export function SecretDialog({
  secret: { kind, name, text },
  onClose,
}: {
  secret: Secret;
  onClose: () => void;
}): ReactNode {
  const t = useTranslations("settings.secret");
  return (
    <Dialog open onOpenChange={onClose} title={t(`${kind}.title`, { name })} description={t(`${kind}.description`)}>
      <div className="space-y-4">
        <CodeBlock label={t(`${kind}.label`)} text={text} />
        <DialogFoot leave={t("done")} />
      </div>
    </Dialog>
  );
}
