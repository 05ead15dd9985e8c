import { useDuration } from "@/components/ui/time";
import type { Caps } from "@/lib/rules/decision/types";

export function useCapAmount(): (cap: keyof Caps, amount: number) => string {
  const duration = useDuration();
  return (cap, amount) => {
    if (cap === "durationSeconds") return duration(amount);
    return cap === "costUsd" ? `US$${amount.toFixed(2)}` : String(amount);
  };
}
