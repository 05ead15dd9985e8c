import { quote } from "@/lib/rules/shell/quote";
import type { Settings } from "./settings";

/** Undefined where no dashboard is set. */
export function linkTo(
  { dashboardUrl }: Settings,
  kind: "cronjob" | "job" | "pod",
  namespace: string,
  name: string,
): string | undefined {
  const values = { kind, namespace, name };
  return dashboardUrl?.replace(/\{(kind|namespace|name)\}/g, (_, key: keyof typeof values) =>
    encodeURIComponent(values[key]),
  );
}

export function describeCommand(namespace: string, job: string, pod?: string): string {
  const words = ["kubectl", "describe", `--namespace=${namespace}`, `job/${job}`, ...(pod ? [`pod/${pod}`] : [])];
  return words.map((word) => (/^[\w./=-]+$/.test(word) ? word : quote(word))).join(" ");
}
