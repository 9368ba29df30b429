import {
  counted,
  formatNumber,
  formatParams,
  formatValue,
  outcomeText,
  toJson,
  trialName,
} from '../../core/format.ts';
import { contains, type Value } from '../../core/space/parameter.ts';
import { type Slot, stageOf } from '../../core/steps/stage.ts';
import { stoppedBounds } from '../../core/steps/widening.ts';
import { withFloats } from '../../core/study/floats.ts';
import { chainsOf, plannedIndex, type Step, type Study } from '../../core/study/study.ts';
import { bestTrial, isBetter, isFeasible, type Trial, type TrialState } from '../../core/study/trial.ts';
import { trialsIn } from '../../experiment/edits.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { ENDING_WORDS, type StepResult, stepResults, stepTitle } from '../../experiment/step-results.ts';
import { objectiveLimits } from '../../objectives/registry.ts';
import type { DataTable } from '../../objectives/xgboost/own/table.ts';
import { type Answer, quotedLine } from '../exec/answer.ts';
import { table, tell } from '../terminal.ts';
import { durationText } from './stopwatch.ts';
import { tunedModelLines } from './training.ts';

const QUIET_MILLISECONDS = 1000;
const FAILURES_SHOWN = 3;
const DIGITS = 6;

const valuesText = (trial: Trial, names?: string[]): string =>
  (trial.values ?? [])
    .map((value, at) => `${names ? `${names[at]} = ` : ''}${formatNumber(value, DIGITS)}`)
    .join(', ');

/**
 * Tells of each step as it begins and of the first failures, and of other trials at most once a second. It tells
 * of no result before that is saved.
 */
export function progressTeller(
  start: Experiment,
  isFunction = false,
): (live: Experiment, trial: Trial, isSafe: boolean) => void {
  const noReports = isFunction
    ? 'the objective reported nothing on the way; call report(step, value).'
    : 'the command reported nothing on the way; print lines such as {"report": [10, 0.5]}.';
  let best = bestTrial(start.trials, start.directions);
  let step: number | undefined;
  let awaitsReports = false;
  let failures = 0;
  let toldAt = performance.now();
  return (live, trial, isSafe) => {
    if (trial.step !== step) {
      tell(`${stepTitle(live.steps[trial.step], trial.step)} (${live.steps[trial.step].sampler.kind})`);
      const { widened } = live.steps[trial.step];
      if (widened) tell(`  ${widened}`);
      for (const warning of idleParameterWarnings(live, trial.step)) tell(`  ${warning}`);
      awaitsReports = live.steps[trial.step].pruner !== undefined && !live.objective;
    }
    step = trial.step;
    if (trial.state === 'running') return;
    if (trial.state === 'complete' && awaitsReports) {
      if (!trial.intermediate) tell(`  This step has a pruner, but ${noReports}`);
      awaitsReports = false;
    }
    if (isFeasible(trial) && (!best || isBetter(trial, best, live.directions))) best = trial;
    if (!isSafe) return;
    const earlyFailure = trial.state === 'failed' && failures++ < FAILURES_SHOWN;
    if (!earlyFailure && performance.now() - toldAt < QUIET_MILLISECONDS) return;
    toldAt = performance.now();
    const time = trial.seconds === undefined ? '' : ` in ${durationText(trial.seconds)}`;
    const leader = best ? `; best so far ${outcomeText(best)}` : '';
    tell(`  ${trialName(trial)}: ${outcomeText(trial)}${trial.state === 'failed' ? '' : time + leader}`);
  };
}

/** Tells which line gave the run's first result, so that a stray number is seen to be taken for it. */
export function firstAnswerTeller(): (answer: Answer, number: number) => void {
  let hasTold = false;
  return ({ line, rival }, number) => {
    if (hasTold) return;
    hasTold = true;
    const doubt = rival ? ` The earlier line ${quotedLine(rival)} is not used.` : '';
    tell(
      `  The result is read from the command's last line, which for trial ${number} is ${quotedLine(line)}.${doubt}`,
    );
  };
}

function countText(trials: readonly Trial[]): string {
  const states: TrialState[] = ['pruned', 'failed', 'running'];
  const others = states.flatMap((state) => {
    const count = trials.filter((trial) => trial.state === state).length;
    return count > 0 ? [`${count} ${state}`] : [];
  });
  return `${counted(trials.length, 'trial')}${others.length > 0 ? ` (${others.join(', ')})` : ''}`;
}

const resultCells = ({ ended }: Step, { trials, best, gain }: StepResult): string[] => [
  countText(trials),
  best ? valuesText(best) : '-',
  gain === undefined ? '-' : formatNumber(gain),
  ended ? ENDING_WORDS[ended] : 'not ended',
];

function stepTable(experiment: Experiment): string {
  const row = (result: StepResult): string[] => {
    const step = experiment.steps[result.index];
    return [stepTitle(step, result.index), ...resultCells(step, result)];
  };
  const rows = [
    ['Step', 'Trials', `Best ${experiment.names?.join(', ') ?? 'so far'}`, 'Gain', 'Ended by'],
    ...stepResults(experiment).map(row),
  ];
  return table(rows);
}

/** The same with a row for each step that the user wrote, whether it has widened or has yet to run. */
export function plannedStepTable(experiment: Experiment): string[][] {
  const { steps } = experiment;
  const chains = chainsOf(steps);
  const trials = experiment.trials.map((trial) => ({ ...trial, step: plannedIndex(steps, trial.step) }));
  const planned = chains.map((chain) => ({ ...chain[0], ended: chain.at(-1)?.ended }));
  const results = stepResults({ ...experiment, steps: planned, trials });
  const row = (step: Step, index: number): string[] => {
    const result = results.find((one) => one.index === index);
    if (!result) return [step.name ?? '', '-', '-', '-', 'not begun', ''];
    const kept = Object.entries(result.best?.params ?? {}).filter(([name]) =>
      Object.hasOwn(step.space, name),
    );
    return [step.name ?? '', ...resultCells(step, result), formatParams(Object.fromEntries(kept))];
  };
  return [['Step', 'Trials', 'Best so far', 'Gain', 'Ended by', 'Best values'], ...planned.map(row)];
}

function bestLines(experiment: Experiment, data?: DataTable): string[] {
  const { trials, directions, names } = experiment;
  const best = bestTrial(trials, directions);
  if (best) {
    const by = directions.length > 1 ? ` by ${names?.[0] ?? 'the first objective'}` : '';
    return [
      `Best${by}: ${trialName(best)}, with ${valuesText(best, names)}`,
      ...Object.entries(withFloats(best.params, experiment.steps, best.step)).map(
        ([name, value]) => `  ${name} = ${formatValue(value, DIGITS)}`,
      ),
      ...(tunedModelLines(experiment, best, data) ??
        (best.attrs ? [`Its attrs: ${toJson(best.attrs)}`] : [])),
    ];
  }
  if (trials.some(({ state }) => state === 'complete')) return ['No trial met the constraints.'];
  const failed = trials.find(({ state }) => state === 'failed');
  const why = failed
    ? [`${trialName(failed, 'Trial')} (${formatParams(failed.params)}) failed: ${failed.error}`]
    : [];
  return ['No trial completed.', ...why];
}

/** Where each planned step's widening stopped. */
export function stopLines(experiment: Experiment): string[] {
  return experiment.steps.flatMap((step, index) =>
    step.ended === 'widened' && trialsIn(experiment, index + 1) > 0
      ? []
      : stoppedBounds(experiment, index, objectiveLimits(experiment)).map(
          ({ message }) => `${stepTitle(step, index)}. ${message}`,
        ),
  );
}

export function summaryOf(experiment: Experiment, data?: DataTable): string {
  const heading = [experiment.title, `seed ${experiment.seed}`, countText(experiment.trials)]
    .filter(Boolean)
    .join(', ');
  const moves = experiment.steps.flatMap((step, index) =>
    step.widened ? [`${stepTitle(step, index)}. ${step.widened}`] : [],
  );
  const bounds = [...moves, ...stopLines(experiment)].join('\n');
  return [heading, stepTable(experiment), bounds, bestLines(experiment, data).join('\n')]
    .filter(Boolean)
    .join('\n\n');
}

function canBe(slot: Slot | undefined, value: Value): boolean {
  if (!slot) return false;
  return 'held' in slot ? slot.held === value : contains(slot.parameter, value);
}

/** A warning for each parameter that the step declares and yet cannot tune, since its `when` never holds. */
function idleParameterWarnings(study: Study, index: number): string[] {
  if (!Object.values(study.steps[index].space).some(({ when }) => when)) return [];
  const slots = new Map(stageOf(study, index).slots.map((slot) => [slot.name, slot]));
  return Object.entries(study.steps[index].space).flatMap(([name, { when = {} }]) => {
    const unmet = Object.entries(when).find(
      ([parent, values]) => !values.some((value) => canBe(slots.get(parent), value)),
    );
    if (!unmet) return [];
    const [parent, values] = unmet;
    const wanted = values.map((value) => toJson(value)).join(' or ');
    return [
      `"${name}" is in no trial of this step, because "${parent}" is never ${wanted} here; check its "when".`,
    ];
  });
}
