import type { JobLine } from "./read-lines";
import { isKnownProgram } from "./suggest-name";
import { readWrapping } from "./wrap-line";

const USER = /^([\w][\w.-]*\$?)[ \t]+(?=\S)/;
const SYSTEM_ACCOUNT = /^(root|www-data|nobody|daemon|apache|ubuntu|ec2-user)$/;

export function splitUser(rest: string): { user: string; gap: string; command: string } | null {
  const [gap, user] = USER.exec(rest) ?? [];
  return gap && user ? { user, gap, command: rest.slice(gap.length) } : null;
}

/** Null where the lines do not settle it: `deploy /srv/report` may be a user and a program, or a program and a file. */
export function hasUserColumn(lines: JobLine[]): boolean | null {
  const split = lines.filter(({ rest }) => rest).map(({ rest }) => splitUser(rest));
  if (split.some((each) => each && SYSTEM_ACCOUNT.test(each.user))) return true;
  if (split.every((each) => !each || isKnownProgram(each.user))) return false;
  if (split.some((each) => !each || /^[-<>|&;\d]/.test(each.command))) return false;
  const beginsCommand = (command: string): boolean => readWrapping(command) !== null || /^(cd|test|\[) /.test(command);
  return split.some((each) => each && beginsCommand(each.command)) ? true : null;
}
