import { SlidersHorizontal } from "lucide-react";
import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { Button } from "./button";

interface Props {
  /** "Filters", unless given. */
  label?: string;
  /** Whether a control inside is in use, which must not go unseen. */
  inUse: boolean;
  children: ReactNode;
}

/** Puts controls behind a button on a phone, where they would fill the first screen. They take their parent's layout. */
export function PhoneFold({ label, inUse, children }: Props): ReactNode {
  const t = useTranslations("common");
  const [chosen, setChosen] = useState<boolean>();
  if (inUse && chosen === undefined) setChosen(true);
  return (
    <>
      <Button
        icon={SlidersHorizontal}
        aria-expanded={!!chosen}
        onClick={() => setChosen(!chosen)}
        className="sm:hidden"
      >
        {label ?? t("filters")}
      </Button>
      <div className={chosen ? "contents" : "hidden sm:contents"}>{children}</div>
    </>
  );
}
