import { type Random, randomIndex } from '../../core/random.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { parseExperiment } from '../../experiment/schema.ts';
import { type DecisionScene, decisionScene } from '../../explain/decision-scene.ts';
import { float, formula } from '../../objectives/gallery/problem.ts';
import { letteredCandidates } from '../facts/run-facts.ts';
import { ran } from '../solve.ts';

export interface PickRound {
  kind: 'pick';
  experiment: Experiment;
  scene: DecisionScene;
  /** The winner's letter. */
  answer: string;
}

/** A winner must lead by this factor, and letters stand this far apart, for the eye to have a chance. */
const FAIR = { lead: 1.4, gap: 0.5 };

/** A real decision on a new curve. Undefined if it is too close to call. */
export async function pickRound(random: Random): Promise<PickRound | undefined> {
  const between = (low: number, high: number): string => (low + (high - low) * random()).toFixed(1);
  const dip = (from: number): string => `${between(2, 5)} * exp(-(x - ${between(from, from + 3)})**2)`;
  const sampler = { kind: 'tpe', candidates: 4, gamma: 0.25 };
  const study = await ran(
    parseExperiment({
      version: 1,
      title: 'Pick the next trial',
      seed: randomIndex(random, 1e6),
      objective: formula(`6 - ${dip(1)} - ${dip(6)} + 0.3 * sin(3 * x)`),
      steps: [{ trials: 16 + randomIndex(random, 13), space: { x: float(0, 10) }, sampler }],
    }),
  );
  const scene = decisionScene(study, { cursor: study.trials.length, curveKind: 'marginal' });
  const candidates = letteredCandidates(scene);
  const [first, second] = candidates.map(({ below, above }) => below / above).sort((a, b) => b - a);
  const gaps = candidates.slice(1).map(({ value }, at) => Number(value) - Number(candidates[at].value));
  const answer = candidates.find(({ won }) => won)?.letter;
  const isFair = first >= FAIR.lead * second && Math.min(...gaps) >= FAIR.gap;
  return answer && isFair ? { kind: 'pick', experiment: study, scene, answer } : undefined;
}
