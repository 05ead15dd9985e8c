import { useEffect, useEffectEvent, type ReactNode } from "react";
import { usePreferences } from "./preferences-context";

// Tells typing from a shortcut, also where the letters miss their field or the field has gone.

/** How long after a stray letter the next ones still count as text. */
const TEXT_PAUSE_MS = 2000;
/** How long a key has to stand alone before it is taken as meant. */
const ALONE_MS = 400;

let lastField: Element | null = null;
let textUntil = 0;
let waitingAction: ReturnType<typeof setTimeout> | undefined;

function isField(target: EventTarget | null): target is Element {
  return target instanceof Element && target.matches("input, textarea, select");
}

function isCharacter({ key, ctrlKey, metaKey, repeat }: KeyboardEvent): boolean {
  return !ctrlKey && !metaKey && !repeat && (key.length === 1 || ["Backspace", "Dead", "Process"].includes(key));
}

function noteText(): void {
  textUntil = performance.now() + TEXT_PAUSE_MS;
}

function endTyping(): void {
  lastField = isField(document.activeElement) ? document.activeElement : null;
  textUntil = 0;
}

function beforeShortcuts(event: KeyboardEvent): void {
  if (event.key === "Escape" || event.key === "Tab") endTyping();
  if (!isCharacter(event)) return;
  if (waitingAction !== undefined || performance.now() < textUntil) noteText();
  clearTimeout(waitingAction);
  waitingAction = undefined;
}

/** A letter that is no shortcut and went into no field is the start of a word. */
function afterShortcuts(event: KeyboardEvent): void {
  if (isCharacter(event) && event.key !== " " && !event.defaultPrevented && !isField(event.target)) noteText();
}

/** Safe to call again: a listener is added only once. */
function watchTyping(): void {
  addEventListener("keydown", beforeShortcuts, { capture: true });
  addEventListener("keydown", afterShortcuts);
  addEventListener("focusin", endTyping);
  addEventListener("click", endTyping);
}

/** Typing goes on after its field has gone, until the person clicks, moves the focus or presses Escape. */
function isTyping(): boolean {
  return isField(document.activeElement) || lastField?.isConnected === false || performance.now() < textUntil;
}

/** For a shortcut that stores something: its key may be the first letter of a word. */
export function unlessTypingFollows(action: () => void): void {
  waitingAction = setTimeout(() => {
    waitingAction = undefined;
    action();
  }, ALONE_MS);
}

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

export const KEY_CAP =
  "inline-flex h-5 min-w-5 items-center justify-center rounded border border-line bg-sunken px-1 font-sans text-xs font-normal text-muted";

/** A reminder beside a control, which names its key in `aria-keyshortcuts`. */
export function KeyHint({ children }: { children: string }): ReactNode {
  return (
    <span aria-hidden className="max-sm:hidden">
      <kbd className={KEY_CAP}>{children}</kbd>
    </span>
  );
}

/** Nothing takes the focus or the view from someone who is in a field or a dialog. */
export function isInFieldOrDialog(): boolean {
  return isField(document.activeElement) || !!document.querySelector("[role=dialog]");
}

export function bringIntoView(element: HTMLElement | null): void {
  if (!isInFieldOrDialog()) element?.scrollIntoView({ block: "nearest" });
}
