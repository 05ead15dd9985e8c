import { EyeOff } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";

export function UnwatchedBadge(): ReactNode {
  const t = useTranslations("job.unwatched");
  return (
    <Badge hollow icon={EyeOff}>
      {t("badge")}
    </Badge>
  );
}
