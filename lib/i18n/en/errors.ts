import { INVALID } from "@/lib/base/invalid";

export const errors = {
  invalid: INVALID,
} as const;
