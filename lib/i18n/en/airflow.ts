/** What the Airflow connector says. */
export const airflow = {} as const;
