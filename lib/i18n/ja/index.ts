import { access } from "./access";
import { checklist } from "./checklist";
import { common } from "./common";
import { connect } from "./connect";
import { decision } from "./decision";
import { gate } from "./gate";
import { history } from "./history";
import { importing } from "./importing";
import { job } from "./job";
import { jobForm } from "./job-form";
import { notepad } from "./notepad";
import { probes } from "./probes";
import { resume } from "./resume";
import { settings } from "./settings";
import { states } from "./states";
import { triage } from "./triage";
import { ways } from "./ways";

export const ja = {
  access,
  checklist,
  common,
  connect,
  decision,
  gate,
  history,
  importing,
  job,
  jobForm,
  notepad,
  probes,
  resume,
  settings,
  states,
  triage,
  ways,
};
