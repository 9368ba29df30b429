import { groupedBy, own, sortedNames } from '../../records.ts';
import { partitionPoint } from '../../sorted.ts';
import type { Value } from '../../space/parameter.ts';
import type { Stage } from '../../steps/stage.ts';
import { isFeasible, lossOf } from '../../study/trial.ts';
import type { Rules } from '../tpe/rules.ts';
import type { Recipe } from './recipe.ts';

/** Reads feasible trials by their numbers. */
interface Results {
  lossOf(number: number): number;
  choiceOf(number: number, name: string): Value | undefined;
}

/** Fewer trials than this may agree by chance. */
const LEAST = 5;
/** Equal results are a plateau when they are this share of all results. */
const TIED_SHARE = 1 / 3;
/** A choice is flat when another's results vary this many times as much. */
const FLATNESS = 20;

/** Those with the best one's choice of `name`, if they hardly differ while another choice's results do. */
function flatChoice(
  ranked: readonly number[],
  name: string,
  { lossOf, choiceOf }: Results,
): readonly number[] {
  const best = lossOf(ranked[0]);
  const leader = choiceOf(ranked[0], name);
  const spread = lossOf(ranked.findLast((number) => choiceOf(number, name) === leader) ?? ranked[0]) - best;
  // No choice varies more than all the results do, which mostly settles it without reading them.
  if (!(lossOf(ranked[ranked.length - 1]) - best > FLATNESS * spread)) return [];
  const [leading, ...others] = groupedBy(ranked, (number) => choiceOf(number, name)).values();
  // One result says nothing of how its choice varies, so its distance from the best stands in.
  const variety = (group: number[]): number =>
    lossOf(group[group.length >> 1]) - (group.length > 1 ? lossOf(group[0]) : best);
  return leading.length >= LEAST && others.some((group) => variety(group) > FLATNESS * spread) ? leading : [];
}

function plateauAtTop(
  ranked: readonly number[],
  choices: readonly string[],
  results: Results,
): readonly number[] {
  if (ranked.length < LEAST) return [];
  const tied = partitionPoint(ranked, (number) => results.lossOf(number) === results.lossOf(ranked[0]));
  if (tied >= Math.max(LEAST, TIED_SHARE * ranked.length)) return ranked.slice(0, tied);
  return choices.map((name) => flatChoice(ranked, name, results)).find((flat) => flat.length > 0) ?? [];
}

/**
 * The best trials, as far as they lie on flat ground, where one more beside them would teach nothing. `ranked` has the
 * feasible ones, best first, and `choices` names the categorical parameters.
 */
function onPlateaus(ranked: readonly number[], choices: readonly string[], results: Results): Set<number> {
  const flat = new Set<number>();
  for (let rest = ranked; ; rest = rest.filter((number) => !flat.has(number))) {
    const plateau = plateauAtTop(rest, choices, results);
    if (plateau.length === 0) return flat;
    for (const number of plateau) flat.add(number);
  }
}

/** On every other trial after the probes, the best trials count as bad if they lie on flat ground. */
export function plateauRule(stage: Stage, { probes, leavesPlateaus }: Recipe): Rules['setAside'] {
  if (!leavesPlateaus || stage.directions.length > 1) return undefined;
  const choices = sortedNames(stage.space).filter((name) => stage.space[name].type === 'categorical');
  return (trials, ranked, params) => {
    const turn = trials.length - stage.firstTrial;
    if (turn < probes || turn % 2 === 0) return undefined;
    const all = ranked();
    const feasible = partitionPoint(all, (number) => isFeasible(trials[number]));
    return onPlateaus(all.slice(0, feasible), choices, {
      lossOf: (number) => lossOf(trials[number], stage.directions),
      choiceOf: (number, name) => own(params[number] ?? {}, name),
    });
  };
}
