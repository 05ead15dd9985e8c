import type { CommandEnd } from "@/lib/runner/system/run-command";

/** EX_NOPERM of sysexits.h, and the shell's "cannot execute". */
const EXIT_CODES = [77, 126];
const WORDS =
  /\bEACCES\b|\bEPERM\b|permission[ _]?(denied|error)|operation not permitted|access[ _]?(is )?denied|unauthori[sz]ed|not authori[sz]ed|forbidden|authentication failed|insufficient[ _](privilege|permission|scope)|(http(\/[\d.]+)?|status( code)?|error|code|answered)\W{1,3}40[13]\b|許可がありません|許可されていない|権限がありません|アクセスが拒否/i;
const OVERLAP_BYTES = 100;

/** Looks through a stage's standard error for a refused permission. A false alarm costs only a retry. */
export class PermissionWatch {
  private seen = false;
  private last = Buffer.alloc(0);

  add(chunk: Buffer): void {
    if (this.seen) return;
    const bytes = Buffer.concat([this.last, chunk]);
    this.seen = WORDS.test(bytes.toString());
    this.last = bytes.subarray(-OVERLAP_BYTES);
  }

  saw(end: CommandEnd, reportedReason = ""): boolean {
    return this.seen || WORDS.test(reportedReason) || (end.how === "exited" && EXIT_CODES.includes(end.code));
  }
}
