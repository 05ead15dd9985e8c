import { access } from "./access";
import { alerts } from "./alerts";
import { audit } from "./audit";
import { batch } from "./batch";
import { calendars } from "./calendars";
import { chains } from "./chains";
import { channels } from "./channels";
import { checklist } from "./checklist";
import { common } from "./common";
import { connect } from "./connect";
import { crontab } from "./crontab";
import { decision } from "./decision";
import { digests } from "./digests";
import { gate } from "./gate";
import { handoffs } from "./handoffs";
import { health } from "./health";
import { hermes } from "./hermes";
import { history } from "./history";
import { importing } from "./importing";
import { items } from "./items";
import { job } from "./job";
import { jobForm } from "./job-form";
import { n8n } from "./n8n";
import { notepad } from "./notepad";
import { pings } from "./pings";
import { plans } from "./plans";
import { probes } from "./probes";
import { restore } from "./restore";
import { resume } from "./resume";
import { settings } from "./settings";
import { shift } from "./shift";
import { sources } from "./sources";
import { states } from "./states";
import { triage } from "./triage";
import { wall } from "./wall";
import { ways } from "./ways";

export const en = {
  access,
  alerts,
  audit,
  batch,
  calendars,
  chains,
  channels,
  checklist,
  common,
  connect,
  crontab,
  decision,
  digests,
  gate,
  handoffs,
  health,
  hermes,
  history,
  importing,
  items,
  job,
  jobForm,
  n8n,
  notepad,
  pings,
  plans,
  probes,
  restore,
  resume,
  settings,
  shift,
  sources,
  states,
  triage,
  wall,
  ways,
};
