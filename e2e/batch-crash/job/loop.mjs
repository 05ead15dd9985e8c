import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { each } from "resumegate/client";

const ids = each(readFileSync("list", "utf8").trim().split("\n"));
for await (const id of ids) {
  const [code] = await once(spawn(`${process.env.JOB_FOLDER}/send.sh`, [id]), "exit");
  if (code === 77) ids.refuse();
  else if (code !== 0) throw new Error(`Sending ${id} failed.`);
}
