import { parseAsString, useQueryStates, type UseQueryStatesReturn } from "nuqs";

const PARAMS = { prefix: parseAsString, after: parseAsString, key: parseAsString, before: parseAsString };

/** Which keys and which changes are shown. It lives in the address, and the server reads it from there. */
export function useNotepadPlace(): UseQueryStatesReturn<typeof PARAMS> {
  return useQueryStates(PARAMS, { shallow: false });
}
