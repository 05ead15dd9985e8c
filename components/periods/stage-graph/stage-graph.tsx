import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import { isLine } from "@/lib/rules/decision/stage-graph";
import type { Stage } from "@/lib/rules/decision/stages";
import type { StageDrawing, StageDrawingProps } from "./stage-drawing";

/** A longer line is easier to read as a drawing, which counts its stages and scrolls to the one that matters. */
const LONGEST_PLAIN_LINE = 20;

// Most jobs are a short line, and their pages need not load the layout library.
const LazyDrawing = dynamic(() =>
  import("./stage-drawing").then((module) => module.StageDrawing),
) as typeof StageDrawing;

export const isPlainLine = (stages: Stage[]): boolean => stages.length <= LONGEST_PLAIN_LINE && isLine(stages);

/** Draws stages with what each needs, inside a card's padding. A short line needs no arrows, and is shown as `line`. */
export function StageGraph<Each extends Stage>(props: StageDrawingProps<Each> & { line?: ReactNode }): ReactNode {
  return (isPlainLine(props.stages) && props.line) || <LazyDrawing {...props} />;
}
