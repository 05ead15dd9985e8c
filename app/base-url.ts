import { headers } from "next/headers";

/** The address to hand out, by the same rule as the API's. */
export async function baseUrl(): Promise<string> {
  return process.env.RESUMEGATE_URL?.replace(/\/+$/, "") || `http://${(await headers()).get("host")}`;
}
