import { useId, useState, type ComponentProps, type ReactNode } from "react";
import { TextField } from "./fields";

/** Suggestions come on focus: the browser's list of zones differs from the server's, and is long. */
export function ZoneField(field: ComponentProps<typeof TextField>): ReactNode {
  const listId = useId();
  const [zones, setZones] = useState<string[]>([]);
  return (
    <>
      <TextField
        required
        list={listId}
        autoComplete="off"
        spellCheck={false}
        onFocus={() => setZones([...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])])}
        {...field}
      />
      <datalist id={listId}>
        {zones.map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
    </>
  );
}
