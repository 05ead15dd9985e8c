import { isField } from "@/components/ui/typing";

/** Nothing takes the focus or the view from someone who is in a field or a dialog. */
export function isWriting(): boolean {
  return isField(document.activeElement) || !!document.querySelector("[role=dialog]");
}

export function bringIntoView(element: HTMLElement | null): void {
  if (!isWriting()) element?.scrollIntoView({ block: "nearest" });
}
