import { cookies } from "next/headers";
import { cookieName } from "@/components/ui/preferences";
import { isTimeZone } from "@/lib/rules/schedule/zones";

/** The zone of the reader's browser, which says when "last night" began. */
export async function readerZone(): Promise<string> {
  const zone = (await cookies()).get(cookieName("ownZone"))?.value ?? "UTC";
  return isTimeZone(zone) ? zone : "UTC";
}
