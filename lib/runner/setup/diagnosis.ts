export interface Diagnosis {
  level: "ok" | "warning" | "error";
  text: string;
}

export const ok = (text: string): Diagnosis => ({ level: "ok", text });
export const warning = (text: string): Diagnosis => ({ level: "warning", text });
export const error = (text: string): Diagnosis => ({ level: "error", text });
