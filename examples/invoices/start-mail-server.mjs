import path from "node:path";
import { parseArgs } from "node:util";
import { startMailServer } from "./mail-server/server.mjs";

const { values } = parseArgs({ options: { "drop-after": { type: "string" }, "drop-before": { type: "string" } } });
const [dropAfter, dropBefore] = [values["drop-after"], values["drop-before"]].map((number) => {
  if (number === undefined) return undefined;
  if (/^[1-9]\d*$/.test(number)) return Number(number);
  console.error("--drop-after and --drop-before take the number of a mail, such as 312.");
  return process.exit(1);
});

const { smtpPort, pageUrl } = await startMailServer(
  process.env.EXAMPLE_DATA ?? path.join(import.meta.dirname, "data"),
  {
    smtpPort: Number(process.env.SMTP_PORT ?? 2525),
    pagePort: Number(process.env.MAIL_PAGE_PORT ?? 8025),
    dropAfter,
    dropBefore,
  },
);
console.log(`The mail server takes SMTP on port ${smtpPort}, and shows its mail at ${pageUrl}`);
