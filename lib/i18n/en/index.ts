import { access } from "./access";
import { account } from "./account";
import { alerts } from "./alerts";
import { assistant } from "./assistant";
import { attempts } from "./attempts";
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
import { errors } from "./errors";
import { examples } from "./examples";
import { figures } from "./figures";
import { gate } from "./gate";
import { graph } from "./graph";
import { handoffs } from "./handoffs";
import { health } from "./health";
import { hermes } from "./hermes";
import { history } from "./history";
import { hostSays } from "./host-says";
import { importErrors } from "./import-errors";
import { importing } from "./importing";
import { items } from "./items";
import { job } from "./job";
import { jobForm } from "./job-form";
import { jobLife } from "./job-life";
import { jobList } from "./job-list";
import { lifeErrors } from "./life-errors";
import { n8n } from "./n8n";
import { notepad } from "./notepad";
import { outage } from "./outage";
import { ownership } from "./ownership";
import { pings } from "./pings";
import { plans } from "./plans";
import { probes } from "./probes";
import { ranges } from "./ranges";
import { restore } from "./restore";
import { resume } from "./resume";
import { settings } from "./settings";
import { shift } from "./shift";
import { sources } from "./sources";
import { states } from "./states";
import { timeline } from "./timeline";
import { triage } from "./triage";
import { wall } from "./wall";
import { ways } from "./ways";

export const en = {
  access,
  account,
  alerts,
  assistant,
  attempts,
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
  errors,
  examples,
  figures,
  gate,
  graph,
  handoffs,
  health,
  hermes,
  history,
  hostSays,
  importErrors,
  importing,
  items,
  job,
  jobForm,
  jobLife,
  jobList,
  lifeErrors,
  n8n,
  notepad,
  outage,
  ownership,
  pings,
  plans,
  probes,
  ranges,
  restore,
  resume,
  settings,
  shift,
  sources,
  states,
  timeline,
  triage,
  wall,
  ways,
};
