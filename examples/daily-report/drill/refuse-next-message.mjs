import { callChat, channelUrl } from "../chat/client.mjs";
import { dataFolder } from "../places.mjs";
import { job } from "../stages/stage.mjs";

const { status } = await callChat(`${channelUrl(dataFolder(), job)}/behaviour`, 20, { nextSend: "refuse" }, "PUT");
if (status !== 200) throw new Error(`The chat answered ${status}.`);
