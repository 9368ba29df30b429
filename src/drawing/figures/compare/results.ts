import type { Comparison, Group, Member } from '../../../analysis/compare/comparison.ts';
import type { Results } from '../../../analysis/compare/summary.ts';
import {
  counted,
  formatCount,
  formatDuration,
  formatNumber,
  listed,
  timeUnit,
} from '../../../core/format.ts';
import { evenSample } from '../../../core/maths.ts';
import { signOf } from '../../../core/study/trial.ts';
import { objectiveName } from '../../../experiment/experiment.ts';
import type { Figure, Label } from '../../plot/figure.ts';
import { frame, rowShapes } from '../../plot/guides.ts';
import { areaTrace, lineTrace } from '../../plot/marks.ts';
import { faded, type Palette } from '../../plot/palette.ts';
import { distinctLabels, lineScale, type Scale, valueScale } from '../../plot/scale.ts';
import { jitter } from '../trials/trial-set.ts';
import { keyOf, marksOf, rowsOf } from './members.ts';

const MOST_DOTS = 200;
/** A result is far off when it is this many times further from the best than the worse quartile is. */
const FAR_OFF = 4;

function scaleOf(group: Group, objective: number, values: number[], log?: boolean): Scale {
  const direction = group.directions[objective];
  const title = `${objectiveName(group, objective)} (${signOf(direction) > 0 ? 'lower' : 'higher'} is better)`;
  return valueScale(values, { title, direction, log });
}

/** The studies' names on the picture, and the same as a key for where it cannot have them. */
function namesOn(
  members: readonly Member[],
  palette: Palette,
  on: (member: Member) => string,
): Pick<Figure, 'labels' | 'legend'> {
  const names = members.map(({ name }) => name);
  const wordings = [distinctLabels(names, 30), distinctLabels(names, 14)];
  const legend = members.map((member) => keyOf(member, palette));
  const labels = members.map(
    (member, at): Label => ({
      on: on(member),
      texts: wordings.map((texts) => texts[at]),
      colour: legend[at].colour,
      strong: true,
    }),
  );
  return { labels, legend };
}

/** The scale leaves out the poor results that a study may begin with, which would flatten all the rest. */
function progressFigure(group: Group, objective: number, by: 'byTrial' | 'byTime', palette: Palette): Figure {
  const sign = signOf(group.directions[objective]);
  const members = group.members.filter(({ results }) => results[objective][by].length > 0);
  const untimed = group.members.filter((member) => !members.includes(member));
  const endOf = ({ trials, seconds = 0 }: Member): number => (by === 'byTrial' ? trials - 1 : seconds);
  const end = Math.max(...members.map(endOf)) || 1;
  const [unit, length] = by === 'byTime' ? timeUnit(end) : ['', 1];
  const x = lineScale(by === 'byTime' ? `time running (${unit})` : 'trial', {
    low: (-0.02 * end) / length,
    high: (1.03 * Math.max(end, by === 'byTime' ? 0 : 9)) / length,
  });
  const shown = members.flatMap(({ results }) => {
    const values = results[objective][by].map(([, value]) => value);
    const fair = values.filter((value) => sign * value <= sign * results[objective].quartiles[1]);
    return [...fair, values[values.length - 1], results[objective].quartiles[1]];
  });
  const y = scaleOf(group, objective, shown);
  const lastOf = ({ results }: Member) => results[objective][by][results[objective][by].length - 1];
  const reached = (member: Member): string => {
    const [at, value] = lastOf(member);
    return `${formatNumber(value)} ${by === 'byTime' ? `after ${formatDuration(at)}` : `at trial ${formatCount(at)}`}`;
  };
  const data = members.flatMap((member) => {
    const [at, value] = lastOf(member);
    // Every corner is spelt out, so that labels keep clear of the steps.
    const corners = member.results[objective][by].flatMap(([when, best], index, all) => [
      [when, best],
      [all.at(index + 1)?.[0] ?? endOf(member), best],
    ]);
    const line = lineTrace(
      member.name,
      corners.map(([when]) => when / length),
      corners.map(([, best]) => y.place(best) ?? null),
      // A copy begins with its parent's trials, whose line would otherwise be hidden.
      {
        color: keyOf(member, palette).colour,
        width: 2,
        dash: member.copied > 0 ? 'dash' : 'solid',
      },
    );
    return [line, marksOf(member, [[at / length, y.place(value), reached(member)]], palette)];
  });
  return {
    data,
    layout: frame(x, y, palette),
    ...namesOn(members, palette, ({ name }) => name),
    summary: `The best values: ${listed(members.map((member) => `${member.name} ${reached(member)}`))}.`,
    caption:
      by === 'byTrial'
        ? 'The mark is the best result.'
        : `The clock stops while nothing runs.${untimed.length > 0 ? ` Without times: ${listed(untimed.map(({ name }) => name))}.` : ''}`,
  };
}

function spreadFigure(group: Group, objective: number, palette: Palette): Figure {
  const { members } = group;
  const all = members.map(({ results }) => results[objective]);
  const values = all.flatMap(({ sample }) => sample);
  const near = ({ sample, quartiles: [, , worse], best }: Results): number[] =>
    sample.filter(
      (value) =>
        worse === best.value || Math.abs(value - best.value) <= FAR_OFF * Math.abs(worse - best.value),
    );
  const whole = scaleOf(group, objective, values);
  const x = whole.log ? whole : scaleOf(group, objective, all.flatMap(near), false);
  const isCut = values.some((value) => Number(x.place(value)) < x.low || Number(x.place(value)) > x.high);
  const data = members.flatMap((member, row) => {
    const { sample, quartiles, best } = all[row];
    const [better, median, worse] = quartiles.map((value) => x.place(value) ?? null);
    const [top, bottom] = [0.3 - row, -0.3 - row];
    const { colour } = keyOf(member, palette);
    return [
      areaTrace('quartiles', [better, worse, worse, better], [top, top, bottom, bottom], faded(colour, 0.16)),
      marksOf(
        member,
        sample.map((value, at) => [x.place(value), 0.5 * jitter(at) - row]),
        palette,
        true,
      ),
      lineTrace('median', [median, median], [top, bottom], { color: colour, width: 3 }),
      marksOf(member, [[x.place(best.value), -row, `${best.name}: ${formatNumber(best.value)}`]], palette),
    ];
  });
  const medians = members.map(({ name }, row) => `${name} ${formatNumber(all[row].quartiles[1])}`);
  return {
    data,
    layout: {
      xaxis: x.layout,
      yaxis: { ...rowsOf(members, 0.6, 0.6), showgrid: false },
      shapes: rowShapes(x, 'x', palette),
    },
    summary: `The median results: ${listed(medians)}.`,
    caption: `The box holds the middle half of the results, and its line is the median.${isCut ? ' The poorest lie beyond the edge.' : ''}`,
  };
}

function frontsFigure(group: Group, other: number, palette: Palette): Figure {
  const { members } = group;
  const [x, y] = [0, other].map((objective) =>
    scaleOf(
      group,
      objective,
      members.flatMap(({ front }) => front.map((values) => values[objective])),
    ),
  );
  const data = members.map((member) =>
    marksOf(
      member,
      evenSample(member.front, MOST_DOTS).map((values) => [
        x.place(values[0]),
        y.place(values[other]),
        values.map((value) => formatNumber(value)).join(', '),
      ]),
      palette,
    ),
  );
  return {
    data,
    layout: frame(x, y, palette),
    ...namesOn(members, palette, (member) => String(data[members.indexOf(member)].name)),
    summary: `The Pareto fronts: ${listed(members.map(({ name, front }) => `${name} has ${counted(front.length, 'trial')}`))}.`,
  };
}

export interface Picture {
  /** Names the exported file. */
  name: string;
  title: string;
  draw(palette: Palette): Figure;
}

function picturesOf(group: Group, objective: number): Picture[] {
  const of = group.directions.length > 1 ? `: ${objectiveName(group, objective)}` : '';
  const isTimed = group.members.some(({ results }) => results[objective].byTime.length > 0);
  const progress = (by: 'byTrial' | 'byTime', unit: string): Picture => ({
    name: `best-by-${unit}`,
    title: `Best so far, by ${unit}${of}`,
    draw: (palette) => progressFigure(group, objective, by, palette),
  });
  return [
    progress('byTrial', 'trial'),
    ...(isTimed ? [progress('byTime', 'time')] : []),
    {
      name: 'spread',
      title: `Spread of results${of}`,
      draw: (palette) => spreadFigure(group, objective, palette),
    },
  ];
}

/** The pictures of the results, for each group of studies that has any. */
export function resultPictures({ groups }: Comparison): { group: Group; pictures: Picture[] }[] {
  return groups.flatMap((whole) => {
    const group = { ...whole, members: whole.members.filter(({ results }) => results.length > 0) };
    if (group.members.length === 0) return [];
    const objectives = [...group.directions.keys()];
    const fronts = objectives.slice(1).map(
      (other): Picture => ({
        name: 'fronts',
        title: `Pareto fronts${objectives.length > 2 ? `: ${objectiveName(group, other)}` : ''}`,
        draw: (palette) => frontsFigure(group, other, palette),
      }),
    );
    return [{ group, pictures: [...fronts, ...objectives.flatMap((at) => picturesOf(group, at))] }];
  });
}
