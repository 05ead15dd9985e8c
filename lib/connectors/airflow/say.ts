import { statements } from "@/lib/base/statement";
import { airflow } from "@/lib/i18n/en/airflow";

export const say = statements("hostSays.airflow", airflow);

const MOST_NAMED = 5;

export function listed(names: string[]): string {
  return [...names.slice(0, MOST_NAMED), ...(names.length > MOST_NAMED ? ["…"] : [])].join(", ");
}
