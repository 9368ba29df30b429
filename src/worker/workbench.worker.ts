import { expose } from 'comlink';
import { boundFindings } from '../analysis/findings/findings.ts';
import { decisionScene, type SceneRequest } from '../explain/decision-scene.ts';
import type { Subject } from '../explain/explanations.ts';
import { type MapChoice, mapScene, thumbnails } from '../explain/map-scene.ts';
import type { Situation } from '../explain/scene.ts';
import { fetchLandscape } from '../objectives/registry.ts';
import { current, sync } from './mirror.ts';
import { run, stopRun } from './runner.ts';

const api = {
  sync,
  run,
  stopRun,
  thumbnails,
  pressedWalls: () =>
    boundFindings(current())
      .filter(({ mend }) => mend)
      .map(({ parameter, side }) => ({ parameter, side })),
  decisionScene: (request: SceneRequest) => decisionScene(current(), request),
  async mapScene(subject: Subject, choice: MapChoice, known?: Situation) {
    const experiment = current();
    await fetchLandscape(experiment);
    return mapScene(experiment, subject, choice, known);
  },
};

export type WorkbenchApi = typeof api;

expose(api);
