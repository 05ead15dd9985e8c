import { clsx } from "clsx";
import { useEffect, useId, useMemo, useRef, type ComponentProps, type CSSProperties, type ReactNode } from "react";
import { layOut, type Layout, type Shape } from "./layout";

function Edges({ layout: { width, height, edges } }: { layout: Layout }): ReactNode {
  const arrow = useId();
  return (
    <svg
      aria-hidden
      viewBox={`0 0 ${width} ${height}`}
      preserveAspectRatio="none"
      className="absolute size-full overflow-visible fill-none stroke-edge"
    >
      <marker id={arrow} markerWidth="6" markerHeight="8" refX="6" refY="4" orient="auto" markerUnits="userSpaceOnUse">
        <path d="M0,0L6,4L0,8z" className="fill-edge stroke-none" />
      </marker>
      {edges.map(({ from, to, path }) => (
        <path key={`${from} ${to}`} data-edge d={path} markerEnd={`url(#${arrow})`} vectorEffect="non-scaling-stroke" />
      ))}
    </svg>
  );
}

interface Props extends Shape {
  label: string;
  boxes: (Shape["boxes"][number] & { key: string; content: ReactNode })[];
  /** Boxes narrow to this before the drawing scrolls. */
  narrowestBox: number;
  /** The position of the box that is scrolled into view. */
  inView: number;
  /** For the part that scrolls. */
  frame: ComponentProps<"div">;
}

/** A list of boxes, placed over the lines between them. Each box has to say what it needs, because the lines are only seen. */
export function Drawing({ label, boxes, boxWidth, narrowestBox, inView, frame }: Props): ReactNode {
  // As text, so that a live update which only changes a state does not lay it out again.
  const shape = JSON.stringify({ boxWidth, boxes: boxes.map(({ needs, height }) => ({ needs, height })) });
  const layout = useMemo(() => layOut(JSON.parse(shape)), [shape]);

  const scroller = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // Not `scrollIntoView`, which would move the page as well.
    const outer = scroller.current;
    const own = outer?.querySelector("ol")?.children[inView]?.getBoundingClientRect();
    if (!outer || !own) return;
    const { x, y, width, height } = outer.getBoundingClientRect();
    outer.scrollBy(own.x + own.width / 2 - x - width / 2, own.y + own.height / 2 - y - height / 2);
  }, [inView, shape]);

  function place(at: number, height: number): CSSProperties | undefined {
    const box = layout?.boxes[at];
    if (!layout || !box) return undefined;
    const share = (length: number): string => `${((100 * length) / layout.width).toFixed(3)}%`;
    const [left, width] = [share(box.x - boxWidth / 2), share(boxWidth)];
    return { position: "absolute", left, width, top: box.y - height / 2, height };
  }

  const size = layout && {
    height: layout.height,
    maxWidth: layout.width,
    minWidth: Math.round((layout.width * narrowestBox) / boxWidth),
  };
  return (
    <div {...frame} ref={scroller} className={clsx("overflow-auto", frame.className)}>
      <div className="box-content min-w-min px-4 pt-1 pb-4">
        <div className="relative mx-auto" style={size ?? undefined}>
          {layout && <Edges layout={layout} />}
          <ol
            aria-label={label}
            className={clsx(!layout && "grid grid-cols-[repeat(auto-fill,minmax(9rem,1fr))] gap-2")}
          >
            {boxes.map(({ key, height, content }, at) => (
              <li key={key} className="relative" style={place(at, height)}>
                {content}
              </li>
            ))}
          </ol>
        </div>
      </div>
    </div>
  );
}
