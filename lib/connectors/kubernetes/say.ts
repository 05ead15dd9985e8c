import { statements } from "@/lib/base/statement";
import { kubernetes } from "@/lib/i18n/en/kubernetes";

export const say = statements("hostSays.kubernetes", kubernetes);
