import { Bot } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { useTranslator } from "@/components/ui/preferences-context";

/** Stands beside an assistant's name wherever that is shown, because a token can be named like a person. */
export function AssistantBadge(): ReactNode {
  return (
    <Badge hollow tone="tone-violet" icon={Bot}>
      {useTranslator()("assistant.mark")}
    </Badge>
  );
}
