// One line for each connector.
export { airflow } from "./airflow/connector";
export { github } from "./github/connector";
export { hermes } from "./hermes/connector";
export { kubernetes } from "./kubernetes/connector";
export { n8n } from "./n8n/connector";
