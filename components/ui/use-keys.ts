import { useEffect, useEffectEvent } from "react";
import { usePreferences } from "./preferences-context";
import { isTyping, watchTyping } from "./typing";

/** Single-key shortcuts. They rest while the person types, or a dialog is open, or the person has turned them off. */
export function useKeys(handlers: Record<string, (event: KeyboardEvent) => void>): void {
  const enabled = usePreferences().keys === "on";
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const handler = Object.hasOwn(handlers, event.key) ? handlers[event.key] : undefined;
    if (!handler || event.metaKey || event.ctrlKey || event.altKey || event.isComposing) return;
    if (isTyping() || document.querySelector("[role=dialog]")) return;
    event.preventDefault();
    handler(event);
  });
  useEffect(watchTyping, []);
  useEffect(() => {
    if (!enabled) return;
    const listener = (event: KeyboardEvent): void => onKey(event);
    document.addEventListener("keydown", listener);
    return () => document.removeEventListener("keydown", listener);
  }, [enabled]);
}
