import type { Role } from '../../../analysis/roles.ts';
import { counted, outcomeText, trialName } from '../../../core/format.ts';
import { evenSample } from '../../../core/maths.ts';
import type { Trial } from '../../../core/study/trial.ts';
import { TRIALS, type Trace } from '../../plot/figure.ts';
import { MARKS } from '../../plot/marks.ts';
import { faded, type Palette } from '../../plot/palette.ts';
import { byRole } from './scatter.ts';
import type { TrialSet } from './trial-set.ts';

export type Path = [x: number, y: number][];

const MOST_LINES = 300;

/** The trials that get a line. A crowd is sampled evenly, but the best trials all stay. */
export function sampled({ trials, roleOf }: TrialSet): { role: Role; kept: readonly Trial[] }[] {
  return byRole(trials, roleOf).map(([role, group]) => ({
    role,
    kept: evenSample(group, Math.max(25, Math.ceil((MOST_LINES * group.length) / trials.length))),
  }));
}

/** A line for each trial, in one trace per role. */
export function lineBundle(
  set: TrialSet,
  pathOf: (trial: Trial) => Path,
  palette: Palette,
): { data: Trace[]; caption?: string; mark(trial: Trial): Trace[] } {
  const groups = sampled(set);
  const drawn = groups.flatMap(({ kept }) => kept);
  const through = (name: string, members: readonly Trial[], line: Trace['line']): Trace => {
    const points = members.flatMap((trial) => {
      const text = `${trialName(trial, 'Trial')}: ${outcomeText(trial)}`;
      // A point that is not a number lifts the pen between one trial and the next.
      return [...pathOf(trial), [Number.NaN, Number.NaN]].map(([x, y]) => ({ x, y, trial, text }));
    });
    return {
      type: 'scatter',
      mode: 'lines',
      name: `${name} lines`,
      meta: TRIALS,
      x: points.map(({ x }) => x),
      y: points.map(({ y }) => y),
      customdata: points.map(({ trial }) => trial.number),
      hovertext: points.map(({ text }) => text),
      hoverinfo: 'text',
      line,
    };
  };
  return {
    data: groups.map(({ role, kept }) => {
      const opacity = role === 'below' ? 0.85 : drawn.length > 100 ? 0.2 : 0.4;
      const color = faded(palette[MARKS[role].colour], opacity);
      return through(role, kept, { color, width: role === 'below' ? 1.5 : 1 });
    }),
    caption:
      drawn.length < set.trials.length
        ? `${drawn.length} of ${counted(set.trials.length, 'trial')} drawn: the best, and an even sample of the rest.`
        : undefined,
    mark: (trial) => [
      { ...through('selected', [trial], { color: palette.ratio, width: 2.5 }), hoverinfo: 'skip' },
    ],
  };
}
