import path from "node:path";

/**
 * Where the example keeps its inputs, its reports and the chat's history.
 * @returns {string}
 */
export function dataFolder() {
  return path.resolve(process.env.EXAMPLE_DATA ?? path.join(import.meta.dirname, "data"));
}

/**
 * A period is any text, so it is escaped before it becomes part of a file's name.
 * @param {string} data
 * @param {string} job
 * @param {string} period
 * @returns {string}
 */
export function inputFile(data, job, period) {
  return path.join(data, "input", job.replaceAll("/", "%2F"), `sales-${period.replaceAll("/", "%2F")}.csv`);
}

/**
 * @param {string} data
 * @param {string} job
 * @returns {string}
 */
export function reportsFolder(data, job) {
  return path.join(data, "reports", encodeURIComponent(job));
}

/**
 * @param {string} data
 * @param {string} job
 * @param {string} period
 * @param {number} copy 1 for the first save of the period, 2 for a second one, and so on.
 * @returns {string}
 */
export function reportFile(data, job, period, copy) {
  const name = `report-${encodeURIComponent(period)}${copy > 1 ? ` (${copy})` : ""}.csv`;
  return path.join(reportsFolder(data, job), name);
}

/**
 * The chat server leaves its address here, so the example needs no fixed port.
 * @param {string} data
 * @returns {string}
 */
export function chatAddressFile(data) {
  return path.join(data, "chat", "address.txt");
}
