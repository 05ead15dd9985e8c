import type { ownership as english } from "../en/ownership";
import type { Translation } from "./translation";

export const ownership: Translation<typeof english> = {
  owner: "ジョブのオーナー: {owner}",
  runbook: "手順書を開く",
  alertOwner: "ジョブのオーナー: {owner}",
};
