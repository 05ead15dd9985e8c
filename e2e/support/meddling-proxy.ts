import { onTestFinished } from "vitest";
import { type Meddler, startProxy } from "./proxy";

/** A proxy for one test, as the variable that points a runner at it. */
export async function proxyTo(url: string, meddle: Meddler): Promise<Record<string, string>> {
  const proxy = await startProxy(url, meddle);
  onTestFinished(proxy.close);
  return { RESUMEGATE_URL: proxy.url };
}
