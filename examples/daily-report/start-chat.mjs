import { parseArgs } from "node:util";
import { SEND_BEHAVIOURS } from "./chat/routes.mjs";
import { startChat } from "./chat/server.mjs";
import { dataFolder } from "./places.mjs";

const { values } = parseArgs({
  options: { first: { type: "string", default: "accept" }, "no-history": { type: "boolean", default: false } },
});
const first = SEND_BEHAVIOURS.find((behaviour) => behaviour === values.first);
if (!first) {
  console.error(`--first takes one of: ${SEND_BEHAVIOURS.join(", ")}`);
  process.exit(1);
}

const chat = await startChat(dataFolder());
chat.behave("daily-report", { nextSend: first, historyReadable: !values["no-history"] });
console.log(`The chat is at ${chat.url}/channels/daily-report`);
