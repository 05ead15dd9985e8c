import { appendFileSync } from "node:fs";
import path from "node:path";

/**
 * @param {string} name
 * @returns {string}
 */
function fromRunner(name) {
  const value = process.env[name];
  if (value) return value;
  console.error(`${name} is not set. Start this job with: resumegate run daily-report`);
  return process.exit(1);
}

export const job = fromRunner("RESUMEGATE_JOB");
export const period = fromRunner("RESUMEGATE_PERIOD");

/**
 * The work folder outlives the run, so a resume finds what the earlier stages left.
 * @param {string} name
 * @returns {string}
 */
export function workFile(name) {
  return path.join(fromRunner("RESUMEGATE_WORK_DIR"), name);
}

/**
 * Tells the runner what this stage has seen or done.
 * @param {object} facts
 * @returns {void}
 */
export function report(facts) {
  appendFileSync(fromRunner("RESUMEGATE_REPORT_FILE"), `${JSON.stringify(facts)}\n`);
}

/**
 * @param {string} reason
 * @param {object} [facts]
 * @returns {never}
 */
export function fail(reason, facts = {}) {
  report({ reason, ...facts });
  return process.exit(1);
}

/**
 * @param {unknown} error
 * @returns {string}
 */
export function causeOf(error) {
  return error instanceof Error ? error.message : String(error);
}
