import type { RunKey } from "./replies";
import type { AirflowSettings } from "./settings";

export const dagPage = ({ url, linkUrl = url }: AirflowSettings, dagId: string): string =>
  `${linkUrl}/dags/${encodeURIComponent(dagId)}`;

export const runPage = (settings: AirflowSettings, { dag_id, dag_run_id }: RunKey): string =>
  `${dagPage(settings, dag_id)}/runs/${encodeURIComponent(dag_run_id)}`;

/** Without an index, it is the page that lists a mapped task's instances. */
export function taskPage(settings: AirflowSettings, run: RunKey, taskId: string, index?: number): string {
  const page = `${runPage(settings, run)}/tasks/${encodeURIComponent(taskId)}`;
  return index === undefined ? `${page}/mapped` : index < 0 ? page : `${page}/mapped/${index}`;
}
