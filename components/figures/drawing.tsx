import type { ReactNode } from "react";
import { Bar, CartesianGrid, ComposedChart, Line, Tooltip, XAxis, YAxis } from "recharts";
import { useFigureFormats } from "./formats";
import type { Measure } from "./measures";

export interface DrawingProps<Row> {
  title: string;
  /** `ranking` has a bar under each name. The others have time along the foot. Bars are stacked. */
  shape: "bars" | "lines" | "ranking";
  rows: Row[];
  /** Those that are drawn. They share one unit. */
  measures: Measure<Row>[];
  labelOf: (row: Row) => string;
  tickOf?: (row: Row) => string;
}

const AXIS = { tickLine: false, axisLine: false, tick: { fill: "var(--color-muted)", fontSize: 11 } };
const ROUND_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200];

/** Round in minutes and hours, which round numbers of seconds are not. */
function secondTicks(most: number): number[] {
  const step = ROUND_SECONDS.find((seconds) => seconds * 4 >= most) ?? Math.ceil(most / 4 / 86_400) * 86_400;
  return Array.from({ length: Math.max(1, Math.ceil(most / step)) + 1 }, (_, at) => at * step);
}

/** A rate's axis begins below its lowest value, so that 97% can be told from 100%. */
function rateTicks(least: number): number[] {
  const step = [0.005, 0.01, 0.025, 0.05, 0.1].find((size) => 1 - size * 4 <= least) ?? 0.25;
  return [4, 3, 2, 1, 0].map((steps) => 1 - steps * step);
}

/** Left to itself, the axis goes up to four, which would flatten the bars of a daily job. */
function smallCountTicks(most: number): number[] | undefined {
  return most < 4 ? Array.from({ length: Math.max(1, most) + 1 }, (_, count) => count) : undefined;
}

export default function Drawing<Row>(props: DrawingProps<Row>): ReactNode {
  const { title, shape, rows, measures, labelOf, tickOf = labelOf } = props;
  const unit = measures[0]?.unit ?? "count";
  const format = useFigureFormats()[unit];
  const data = rows.map((row, place) => ({ place, ...measures.map(({ of }) => of(row)) }));
  const values = rows.flatMap((row) => measures.flatMap(({ of }) => of(row) ?? []));
  const sumOf = (row: Row): number => measures.reduce((sum, { of }) => sum + (of(row) ?? 0), 0);
  const ticks =
    unit === "seconds"
      ? secondTicks(Math.max(...values))
      : unit === "rate"
        ? rateTicks(Math.min(...values))
        : unit === "count"
          ? smallCountTicks(Math.max(...rows.map(sumOf)))
          : undefined;
  const worded = (word: (row: Row) => string) => (place: unknown) => {
    const row = rows[Number(place)];
    return row === undefined ? "" : word(row);
  };
  const totalOf = (row: Row): string => format(sumOf(row));
  const ranking = shape === "ranking";

  return (
    <ComposedChart
      responsive
      aria-label={title}
      data={data}
      layout={ranking ? "vertical" : "horizontal"}
      margin={{ top: 8, right: 16, bottom: 0, left: ranking ? 4 : 0 }}
      className="size-full"
    >
      <CartesianGrid stroke="var(--color-line)" horizontal={!ranking} vertical={false} />
      {ranking ? (
        <>
          <XAxis type="number" domain={[0, "dataMax"]} hide />
          <YAxis
            {...AXIS}
            type="category"
            dataKey="place"
            mirror
            interval={0}
            tick={({ y, payload }) => (
              <foreignObject x={4} y={Number(y) - 23} width="100%" height={17}>
                <div className="flex justify-between gap-2 pr-5 text-xs">
                  <span className="truncate">{worded(labelOf)(payload.value)}</span>
                  <span className="font-semibold tabular-nums">{worded(totalOf)(payload.value)}</span>
                </div>
              </foreignObject>
            )}
          />
        </>
      ) : (
        <>
          <XAxis {...AXIS} dataKey="place" tickFormatter={worded(tickOf)} minTickGap={24} height={22} />
          <YAxis
            {...AXIS}
            width="auto"
            niceTicks="snap125"
            allowDecimals={unit !== "count"}
            tickFormatter={format}
            {...(ticks && { ticks, domain: [Math.min(...ticks), Math.max(...ticks)] })}
          />
        </>
      )}
      <Tooltip
        isAnimationActive={false}
        cursor={{ stroke: "var(--color-edge)" }}
        labelFormatter={worded(labelOf)}
        formatter={(value) => format(Number(value))}
        itemSorter={({ dataKey }) => String(dataKey)}
        separator=": "
        wrapperClassName="max-w-64 rounded-lg text-xs shadow-md"
        contentStyle={{ background: "var(--color-surface)", borderColor: "var(--color-line)", whiteSpace: "normal" }}
        labelStyle={{ fontWeight: 600 }}
        itemStyle={{ color: "var(--color-ink)", padding: 0 }}
      />
      {measures.map(({ name, colour }, at) =>
        shape === "lines" ? (
          <Line
            key={name}
            name={name}
            dataKey={String(at)}
            stroke={colour}
            strokeWidth={2}
            // So that two lines can be told apart without their colours.
            strokeDasharray={at > 0 ? "5 3" : undefined}
            dot={{ r: 2, fill: colour, strokeWidth: 0 }}
            isAnimationActive={false}
          />
        ) : (
          <Bar
            key={name}
            name={name}
            dataKey={String(at)}
            fill={colour}
            stackId="all"
            maxBarSize={40}
            barSize={ranking ? 10 : undefined}
            isAnimationActive={false}
          />
        ),
      )}
    </ComposedChart>
  );
}
