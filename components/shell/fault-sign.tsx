import { TriangleAlert } from "lucide-react";
import { useTranslations } from "next-intl";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { useLive } from "./live-provider";
import { useKindList } from "./use-kind-list";

export function FaultSign(): ReactNode {
  const t = useTranslations("health");
  const kinds = useKindList(useLive().health, "error");
  const onHealthPage = usePathname() === "/health";
  if (!kinds) return null;
  return (
    <div
      role="status"
      data-fault
      className="tone-red flex justify-center gap-2 border-b border-tone/20 bg-tone-soft px-4 py-1.5 text-sm font-medium text-tone print:hidden"
    >
      <TriangleAlert className="mt-0.5" />
      <p>
        {t("sign", { kinds })}
        {!onHealthPage && (
          <Link href="/health" className="ml-3 whitespace-nowrap underline">
            {t("see")}
          </Link>
        )}
      </p>
    </div>
  );
}
