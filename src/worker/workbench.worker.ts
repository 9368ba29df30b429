import { expose } from 'comlink';
import { decisionScene, SceneCache } from '../explain/decision-scene.ts';
import type { MapChoice } from '../explain/forms.ts';
import { mapScene } from '../explain/map-scene.ts';
import { rangeSketches } from '../explain/range-sketches.ts';
import type { DecisionFacts, SceneRequest, SelectedDecision } from '../explain/scene.ts';
import { fetchLandscape } from '../objectives/registry.ts';
import { current, sync } from './mirror.ts';
import { run, stopRun } from './runner.ts';

const cache = new SceneCache();

const api = {
  sync,
  run,
  stopRun,
  async pressedWalls() {
    const experiment = current();
    const { boundFindings } = await import('../analysis/findings/findings.ts');
    return boundFindings(experiment)
      .filter(({ mend }) => mend)
      .map(({ parameter, side }) => ({ parameter, side }));
  },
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
