import { useTranslator } from "@/components/ui/preferences-context";
import { wordStage } from "@/lib/i18n/word-statement";

export function useStageName(): (name: string) => string {
  const t = useTranslator();
  return (name) => wordStage(t, name);
}
