import { messagesFor } from "../chat/client.mjs";
import { dataFolder } from "../places.mjs";
import { job, period } from "../stages/stage.mjs";
import { ABSENT, CANNOT_TELL, FOUND, answer } from "./answer.mjs";

const [message, ...others] = await messagesFor(dataFolder(), job, period).catch((error) => answer(CANNOT_TELL, error));
if (!message) answer(ABSENT, `The chat's whole history has no message for ${period}.`);
if (others.length > 0) answer(CANNOT_TELL, `The chat has ${others.length + 1} messages for ${period}.`);
answer(FOUND, `The chat has the message for ${period}.`);
