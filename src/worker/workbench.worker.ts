import { expose } from 'comlink';
import { perObject } from '../core/records.ts';
import type { Experiment } from '../experiment/experiment.ts';
import { decisionScene, SceneCache } from '../explain/decision-scene.ts';
import type { MapChoice } from '../explain/forms.ts';
import { mapScene } from '../explain/map-scene.ts';
import { rangeSketches } from '../explain/range-sketches.ts';
import type { DecisionFacts, SceneRequest, SelectedDecision } from '../explain/scene.ts';
import { fetchLandscape } from '../objectives/registry.ts';
import { current, sync } from './mirror.ts';
import { run, stopRun } from './runner.ts';

const cache = new SceneCache();

/** The main picture and the list of ranges both ask. */
const pressedWallsOf = perObject(async (experiment: Experiment) => {
  const { boundFindings } = await import('../analysis/findings/findings.ts');
  return boundFindings(experiment)
    .filter(({ mend }) => mend)
    .map(({ parameter, side }) => ({ parameter, side }));
});

const api = {
  sync,
  run,
  stopRun,
  pressedWalls: () => pressedWallsOf(current()),
  decisionScene: (request: SceneRequest) => decisionScene(current(), request, cache),
  rangeSketches: (subject: Parameters<typeof rangeSketches>[1]) => rangeSketches(current(), subject, cache),
  async mapScene(subject: SelectedDecision, choice: MapChoice, known?: DecisionFacts) {
    const experiment = current();
    await fetchLandscape(experiment);
    return mapScene(experiment, subject, choice, known, cache);
  },
};

export type WorkbenchApi = typeof api;

expose(api);
