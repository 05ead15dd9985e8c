import { useSyncExternalStore } from "react";

const neverChanges = (): (() => void) => () => {};

/** What only the browser knows. `onServer` stands in until the page has been hydrated. */
export function useBrowserValue(read: () => string, onServer: string): string {
  return useSyncExternalStore(neverChanges, read, () => onServer);
}
