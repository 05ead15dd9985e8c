import { statements } from "@/lib/base/statement";
import { github } from "@/lib/i18n/en/github";

export const say = statements("hostSays.github", github);
