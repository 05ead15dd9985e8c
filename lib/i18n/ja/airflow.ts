import type { airflow as english } from "../en/airflow";
import type { Translation } from "./translation";

export const airflow: Translation<typeof english> = {};
