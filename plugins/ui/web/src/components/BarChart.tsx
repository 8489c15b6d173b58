import { BarElement, CategoryScale, Chart, LinearScale, Tooltip, type ChartOptions } from "chart.js";
import type { ReactNode } from "react";
import { Bar } from "react-chartjs-2";
import { formatCount } from "@/lib/text";
import { theme } from "@/lib/theme";
import type { Tone } from "./Badge";

Chart.register(BarElement, CategoryScale, LinearScale, Tooltip);

export interface BarChartProps {
  /** Says what the chart shows, for those who cannot see it. */
  summary: string;
  labels: string[];
  series: { name: string; tone: Tone; values: (number | null)[] }[];
  /** One more line for each bar's tooltip. */
  notes?: string[];
  /** Draws each series behind the one before it, rather than on top. */
  overlaid?: boolean;
  format?: (value: number) => string;
  onPick?: (index: number) => void;
}

/** Stacked bars. A canvas knows no CSS variables, so it reads the colours anew for each theme. */
export default function BarChart(props: BarChartProps): ReactNode {
  const { summary, labels, series, notes, overlaid, format = formatCount, onPick } = props;
  theme.use();
  const style = getComputedStyle(document.documentElement);
  const colour = (name: string) => style.getPropertyValue(`--${name}`);
  const ticks = { color: colour("muted"), font: { family: style.fontFamily, size: 11 } };
  const options: ChartOptions<"bar"> = {
    animation: false,
    maintainAspectRatio: false,
    interaction: { mode: "index", intersect: false },
    onClick: (_, [bar]) => bar && onPick?.(bar.index),
    datasets: { bar: { borderRadius: 2, maxBarThickness: 28, categoryPercentage: 0.9, barPercentage: 0.85 } },
    scales: {
      x: {
        stacked: true,
        grid: { display: false },
        border: { color: colour("line") },
        ticks: { ...ticks, maxRotation: 0, autoSkipPadding: 24 },
      },
      y: {
        stacked: !overlaid,
        grid: { color: colour("line"), drawTicks: false },
        border: { display: false },
        ticks: { ...ticks, padding: 8, maxTicksLimit: 5, precision: 0, callback: (value) => format(Number(value)) },
      },
    },
    plugins: {
      tooltip: {
        filter: ({ raw }) => raw !== null,
        callbacks: {
          label: ({ dataset, raw }) => ` ${dataset.label}: ${format(Number(raw))}`,
          footer: ([bar]) => (bar && notes?.[bar.dataIndex]) ?? [],
        },
      },
    },
  };
  const datasets = series.map(({ name, tone, values }) => ({
    label: name,
    data: values,
    backgroundColor: colour(`${tone}-fill`),
  }));
  return <Bar aria-label={summary} options={options} data={{ labels, datasets }} />;
}
