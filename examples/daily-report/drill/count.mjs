import { messagesFor } from "../chat/client.mjs";
import { reportsFor } from "../folders.mjs";
import { dataFolder } from "../places.mjs";
import { job, period } from "../stages/stage.mjs";

const resultsFor = process.argv[2] === "files" ? reportsFor : messagesFor;
console.log(String((await resultsFor(dataFolder(), job, period)).length));
