import { shareOf } from '../../analysis/statistics.ts';
import { formatNumber } from '../../core/format.ts';
import type { Value } from '../../core/space/parameter.ts';
import type { Study } from '../../core/study/study.ts';
import { signOf } from '../../core/study/trial.ts';
import { resultOf, seenBy, type TrialScale, type TrialSet } from '../../drawing/figures/trials/trial-set.ts';
import { valueScale } from '../../drawing/plot/scale.ts';
import { resultScale } from '../figure-parts.ts';
import { hasReached, type Scene } from '../scene.ts';
import type { ParzenScene } from './form.ts';

type Row = [from: number, to: number];

/**
 * The shares of the plot's height that its rows take. The gaps keep their tick labels apart. A decision that is being
 * built up gives all the room to the rows that it has so far.
 */
export function rowsOf(scene: Scene): { trials: Row; densities?: Row; ratio?: Row } {
  if (!hasReached(scene, 'fit')) return { trials: [0, 1] };
  if (!hasReached(scene, 'pick')) return { trials: [0.72, 1], densities: [0, 0.69] };
  return { trials: [0.745, 1], densities: [0.185, 0.73], ratio: [0, 0.16] };
}

/** The margin is fixed, and has room for this many characters beside the title. */
const LABEL_ROOM = 5;

/** Labels that differ: with up to three digits where those fit, or else as few as will do. */
function tickTexts(numbers: number[]): string[] {
  const withDigits = (digits: number): string[] =>
    numbers.map((number) => {
      const [plain, power] = [formatNumber(number, digits), number.toExponential(digits - 1)];
      return power.length < plain.length ? power : plain;
    });
  const distinct = [3, 2, 1, 4, 6, 9].map(withDigits).filter((texts) => new Set(texts).size === texts.length);
  return distinct.find(fitBesideTitle) ?? distinct.at(0) ?? withDigits(12);
}

const fitBesideTitle = (texts: string[]): boolean => texts.every(({ length }) => length <= LABEL_ROOM);

/** Heights follow the logarithm of a result's rank, so the best few stand apart however close their values are. */
function byRank({ study, trials, spanned = trials, roleOf }: TrialSet, room: number): TrialScale {
  const [direction] = study.directions;
  const sign = signOf(direction);
  const results = spanned.map((trial) => resultOf(trial, 0));
  const ranked = [...new Set(results.filter(Number.isFinite))].sort((a, b) => sign * (a - b));
  const heights = new Map<Value | undefined, number>(
    ranked.map((result, index) => [result, sign * Math.log(index + 1)]),
  );
  const heightOf = (result: Value | undefined): number => heights.get(result) ?? Number(result);
  const scale = valueScale(results.map(heightOf), { title: 'ranked value', direction, log: false, room });
  const place = (result: Value | undefined): number | undefined => scale.place(heightOf(result));
  const ranks = new Set([0, 1, 2, 3].map((third) => Math.round(ranked.length ** (third / 3))));
  const shown = [...ranks].flatMap((rank) => (rank > 0 ? ranked.slice(rank - 1, rank) : []));
  const labels = tickTexts(shown);
  const ticks = [...labels.map((label, index) => ({ at: heightOf(shown[index]), label })), ...scale.rows];
  return {
    ...scale,
    place,
    ticks,
    layout: {
      ...scale.layout,
      ...(!fitBesideTitle(labels) && { title: { text: '' } }),
      tickvals: ticks.map(({ at }) => at),
      ticktext: ticks.map(({ label }) => label),
    },
    of: (trial) => place(roleOf(trial) === 'running' ? undefined : resultOf(trial, 0)),
  };
}

/** The objective's line has no ranks, so a plot with one keeps to values. */
export const canRank = ({ curves, objective }: ParzenScene): boolean => curves !== undefined && !objective;

/** The scale of the top row. */
export function topScale(study: Study, scene: ParzenScene): TrialScale {
  const room = hasReached(scene, 'fit') ? 3 : 6;
  return scene.byRank && canRank(scene)
    ? byRank(seenBy(study, scene), room)
    : resultScale(study, scene, room);
}

/**
 * Where the cut lies with `count` good trials, as a share of the plot's height. Undefined where no level line
 * parts them from the rest: with several objectives, or when the best are ranked last.
 */
export function cutHeight(
  study: Study,
  scene: ParzenScene,
  scale: TrialScale,
  count: number,
): number | undefined {
  const { tpe } = scene;
  if (tpe.flat || study.directions.length > 1 || count < 1) return undefined;
  const [last, next = last] = tpe.ranked
    .slice(count - 1, count + 1)
    .map((trial) => shareOf(scale, scale.of(study.trials[trial]) ?? Number.NaN));
  // Pruned and infeasible trials rank last whatever their values, so the next may lie on the good side.
  const share = signOf(study.directions[0]) * (next - last) > 0 ? (last + next) / 2 : last;
  const [from, to] = rowsOf(scene).trials;
  return Number.isFinite(share) ? from + share * (to - from) : undefined;
}
