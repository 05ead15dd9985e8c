import { readFileSync } from "node:fs";
import { callChat, channelUrl } from "../chat/client.mjs";
import { dataFolder } from "../places.mjs";
import { causeOf, fail, job, period, report, workFile } from "./stage.mjs";

const NOT_DONE = { effect: { state: "not_done" } };
const timeoutSeconds = Number(process.env.NOTIFY_TIMEOUT_SECONDS ?? 30);

/** @returns {{channel: string, text: string}} */
function prepare() {
  try {
    const { orders, yen } = JSON.parse(readFileSync(workFile("total.json"), "utf8"));
    return {
      channel: channelUrl(dataFolder(), job),
      text: `The report for ${period} is saved: ${orders} orders, ${yen.toLocaleString("en")} yen.`,
    };
  } catch (error) {
    return fail(`The message could not be prepared. Is the chat started? ${causeOf(error)}`, NOT_DONE);
  }
}

const { channel, text } = prepare();

// Before sending, so that whoever has to check has the link even if this process dies.
report({ effect: { state: "unknown", ref: channel } });

const sent = await callChat(`${channel}/messages`, timeoutSeconds, { period, text }).catch((error) =>
  // Only a connection that was never made proves that nothing arrived.
  fail(causeOf(error), error.code === "ECONNREFUSED" ? NOT_DONE : {}),
);
if (sent.status >= 400 && sent.status < 500) fail(`The chat refused the message with ${sent.status}.`, NOT_DONE);
if (sent.status !== 201) fail(`The chat answered ${sent.status}.`);

const history = await callChat(`${channel}/messages`, timeoutSeconds).catch((error) =>
  fail(`The message could not be read back: ${causeOf(error)}`),
);
if (history.status !== 200) fail(`The message could not be read back: the history answered ${history.status}.`);

/** @type {import("../chat/history.mjs").Message[]} */
const messages = JSON.parse(history.body).messages;
const { id } = JSON.parse(sent.body);
if (!messages.some((message) => message.id === id)) fail("The chat took the message, but its history lacks it.");

report({ effect: { state: "confirmed" } });
