import { Keyboard } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { KEY_CAP } from "@/components/ui/kbd";
import { useKeys } from "@/components/ui/use-keys";

const KEYS = { down: "j", up: "k", open: "Enter", search: "/", yes: "y", no: "n", cannotTell: "u", help: "?" } as const;

export function KeyHelp(): ReactNode {
  const t = useTranslations("common.keys");
  const [open, setOpen] = useState(false);
  useKeys({ "?": () => setOpen(true) });
  const trigger = (
    <Button variant="quiet" aria-label={t("title")} aria-keyshortcuts="?" className="max-md:hidden">
      <Keyboard />
    </Button>
  );
  return (
    <Dialog title={t("title")} description={t("description")} trigger={trigger} open={open} onOpenChange={setOpen}>
      <dl className="divide-y divide-line text-sm">
        {(Object.keys(KEYS) as (keyof typeof KEYS)[]).map((meaning) => (
          <div key={meaning} className="flex justify-between py-2">
            <dt>{t(meaning)}</dt>
            <dd>
              <kbd className={KEY_CAP}>{KEYS[meaning]}</kbd>
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
