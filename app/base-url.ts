import { headers } from "next/headers";
import { configuredUrl } from "@/lib/base/public-url";

/** The address to hand out, by the same rule as the API's. */
export async function baseUrl(): Promise<string> {
  return configuredUrl() ?? `http://${(await headers()).get("host")}`;
}
