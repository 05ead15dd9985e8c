/** The classes are in app/globals.css. */
export type Tone = `tone-${"gray" | "blue" | "green" | "amber" | "orange" | "red" | "violet"}`;
