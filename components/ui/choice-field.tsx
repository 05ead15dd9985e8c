import type { ReactNode } from "react";
import { SelectField } from "./fields";

interface Props<Choice extends string> {
  label: string;
  hint?: string;
  value: Choice;
  choices: readonly Choice[];
  word: (choice: Choice) => string;
  onChange: (choice: Choice) => void;
}

/** A select over a fixed set of codes. */
export function ChoiceField<Choice extends string>({ choices, word, onChange, ...field }: Props<Choice>): ReactNode {
  return (
    <SelectField
      {...field}
      options={choices.map((choice) => [choice, word(choice)])}
      onChange={(event) => onChange(event.target.value as Choice)}
    />
  );
}
