import { own, sortedNames } from '../../records.ts';
import { partitionPoint } from '../../sorted.ts';
import type { Params, Value } from '../../space/parameter.ts';
import type { Stage } from '../../steps/stage.ts';
import { isFeasible, lossOf } from '../../study/trial.ts';
import type { Rules } from '../tpe/rules.ts';
import type { Recipe } from './recipe.ts';

/** A feasible trial. */
interface Result {
  number: number;
  loss: number;
  params: Params;
}

/** Fewer trials than this may agree by chance. */
const LEAST = 5;
/** Equal results are a plateau when they are this share of all results. */
const TIED_SHARE = 1 / 3;
/** A choice is flat when another's results vary this many times as much. */
const FLATNESS = 20;

/** Those with the best one's choice of `name`, if they hardly differ while another choice's results do. */
function flatChoice(results: readonly Result[], name: string): Result[] {
  const byChoice = new Map<Value | undefined, Result[]>();
  for (const result of results) {
    const choice = own(result.params, name);
    const group = byChoice.get(choice) ?? [];
    byChoice.set(choice, group);
    group.push(result);
  }
  const [leading, ...others] = byChoice.values();
  const best = leading[0].loss;
  // One result says nothing of how its choice varies, so its distance from the best stands in.
  const variety = (group: Result[]): number =>
    group[group.length >> 1].loss - (group.length > 1 ? group[0].loss : best);
  const spread = leading[leading.length - 1].loss - best;
  return leading.length >= LEAST && others.some((group) => variety(group) > FLATNESS * spread) ? leading : [];
}

function plateauAtTop(results: readonly Result[], choices: readonly string[]): Result[] {
  if (results.length < LEAST) return [];
  const tied = results.slice(
    0,
    partitionPoint(results, ({ loss }) => loss === results[0].loss),
  );
  if (tied.length >= Math.max(LEAST, TIED_SHARE * results.length)) return tied;
  return choices.map((name) => flatChoice(results, name)).find((flat) => flat.length > 0) ?? [];
}

/**
 * The best trials, as far as they lie on flat ground, where one more beside them would teach nothing. `results` are
 * best first, and `choices` names the categorical parameters.
 */
function onPlateaus(results: readonly Result[], choices: readonly string[]): Set<number> {
  const flat = new Set<number>();
  for (let rest = results; ; rest = rest.filter(({ number }) => !flat.has(number))) {
    const plateau = plateauAtTop(rest, choices);
    if (plateau.length === 0) return flat;
    for (const { number } of plateau) flat.add(number);
  }
}

/** On every other trial after the probes, the best trials count as bad if they lie on flat ground. */
export function plateauRule(stage: Stage, { probes, leavesPlateaus }: Recipe): Rules['setAside'] {
  if (!leavesPlateaus || stage.directions.length > 1) return undefined;
  const choices = sortedNames(stage.space).filter((name) => stage.space[name].type === 'categorical');
  return (trials, ranked, params) => {
    const turn = trials.length - stage.firstTrial;
    if (turn < probes || turn % 2 === 0) return undefined;
    const resultOf = (number: number): Result | null =>
      isFeasible(trials[number])
        ? { number, loss: lossOf(trials[number], stage.directions), params: params[number] ?? {} }
        : null;
    const order = ranked();
    // Without choices only a tie makes a plateau, and the first two show whether there is one.
    if (choices.length === 0 && order.length > 1 && resultOf(order[0])?.loss !== resultOf(order[1])?.loss)
      return undefined;
    const results = order.map(resultOf).filter((result) => result !== null);
    return onPlateaus(results, choices);
  };
}
