import { axisOf } from '../../src/analysis/axis.ts';
import { compare } from '../../src/analysis/compare/comparison.ts';
import { summarise } from '../../src/analysis/compare/summary.ts';
import { findingsOf } from '../../src/analysis/findings/findings.ts';
import { holdoutCheck } from '../../src/analysis/holdout.ts';
import { entrantOf } from '../../src/analysis/race/entrants.ts';
import { raceOf } from '../../src/analysis/race/race.ts';
import { plainRole } from '../../src/analysis/roles.ts';
import { SAMPLER_DEFAULTS } from '../../src/core/samplers/options.ts';
import { parameterFigure } from '../../src/drawing/figures/compare/parameter.ts';
import { importanceFigure } from '../../src/drawing/figures/importance.ts';
import { bandsFigure } from '../../src/drawing/figures/race/bands.ts';
import { finalsFigure } from '../../src/drawing/figures/race/finals.ts';
import { agreementFigure } from '../../src/drawing/figures/trials/agreement.ts';
import { contourFigure } from '../../src/drawing/figures/trials/contour.ts';
import { curvesFigure } from '../../src/drawing/figures/trials/curves.ts';
import { edfFigure } from '../../src/drawing/figures/trials/edf.ts';
import { historyFigure } from '../../src/drawing/figures/trials/history.ts';
import { holdoutFigure } from '../../src/drawing/figures/trials/holdout.ts';
import { parallelFigure } from '../../src/drawing/figures/trials/parallel.ts';
import { frontFigure, paretoFigure } from '../../src/drawing/figures/trials/pareto.ts';
import { scatterFigure } from '../../src/drawing/figures/trials/scatter.ts';
import { evidenceFigure, sliceFigure } from '../../src/drawing/figures/trials/slice.ts';
import { timelineFigure } from '../../src/drawing/figures/trials/timeline.ts';
import { byParameter } from '../../src/drawing/figures/trials/trial-set.ts';
import { neighboursFigure, pathFigure } from '../../src/explain/climb/figure-many.ts';
import { closeUpFigure } from '../../src/explain/cma/figure-close-up.ts';
import { decisionScene } from '../../src/explain/decision-scene.ts';
import { trialsFigure } from '../../src/explain/figure-parts.ts';
import { mapFigure, sceneFigure } from '../../src/explain/figures.ts';
import { gpFigure } from '../../src/explain/gp/figure.ts';
import { mapScene } from '../../src/explain/map-scene.ts';
import { densitiesFigure } from '../../src/explain/parzen/figure.ts';
import { pruningFigure } from '../../src/explain/pruning/figure.ts';
import { pruningScene } from '../../src/explain/pruning/scene.ts';
import { guessFigure } from '../../src/lessons/figures/guess.ts';
import { huntFigure } from '../../src/lessons/figures/hunt.ts';
import { expectedFigure, improvementFigure } from '../../src/lessons/figures/improvement.ts';
import { kernelsFigure } from '../../src/lessons/figures/kernels.ts';
import { heldOutFigure, rerunsFigure, rowsFigure } from '../../src/lessons/figures/luck.ts';
import { pictureFigure } from '../../src/lessons/figures/picture.ts';
import { treeFigure } from '../../src/lessons/figures/tree.ts';
import { improvementOf } from '../../src/lessons/pictures/improvement.ts';
import { treeOf } from '../../src/lessons/pictures/tree.ts';
import { experiment, float, int, run } from './studies.ts';

export const allOf = (study) => ({ study, trials: study.trials, roleOf: plainRole });

export const sceneAt = (study, cursor = study.trials.length, parameter = undefined) =>
  decisionScene(study, { cursor, parameter, curveKind: 'marginal' });

/** One of each figure, by its function's name, with `name` as a parameter's and an entrant's name. */
export async function everyFigure(name: string, palette) {
  const space = { [name]: float(0, 1), y: float(0, 1) };
  const study = await run(
    experiment([{ space, trials: 40, sampler: { kind: 'tpe', candidates: 3 } }]),
    (params, { report }) => {
      report(1, params.y);
      return (params[name] - 1.5) ** 2 + (params.y - 0.5) ** 2;
    },
  );
  const pair = await run(
    experiment([{ space, trials: 5 }], { directions: ['minimize', 'maximize'] }),
    (params) => [params[name], params.y],
  );
  const climb = await run(
    experiment([{ space: { [name]: int(0, 9) }, trials: 6, sampler: { kind: 'hill-climb' } }]),
    (params) => params[name],
  );
  const plan = experiment([{ space: { x: float(0, 1) }, trials: 2 }], { objective: { formula: 'x' } });
  const race = raceOf(plan, { entrants: [{ ...entrantOf('tpe'), name }], seeds: 1 });
  const raced = { race, runs: [[{ curve: [2, 1], best: 1 }]] };
  const timed = study.trials.map((trial) => ({
    ...trial,
    started: new Date(trial.number * 60_000).toISOString(),
    seconds: 50,
  }));
  const [set, names] = [allOf(study), [name, 'y']];
  const improvement = improvementOf(study, sceneAt(study));
  const heldOut = {
    scores: [
      { validation: 1, heldOut: 3 },
      { validation: 2, heldOut: 2 },
    ],
    rows: { training: 20, validation: 5, heldOut: 75 },
  };
  const reruns = { best: study.trials[0], again: [{ ...study.trials[1], number: 40 }] };
  const tree = treeOf(space, study.trials);
  const cloud = await run(experiment([{ space, trials: 20, sampler: { kind: 'cma-es' } }]), ({ y }) => y);
  const pruned = await run(
    experiment([{ space, trials: 40, sampler: { kind: 'random' }, pruner: { kind: 'median' } }]),
    ({ y }, { report }) => ([1, 2, 3, 4].some((step) => report(step, y + 1 / step)) ? 'pruned' : y),
  );
  const scored = {
    ...study,
    holdout: 'test',
    trials: study.trials.map((trial) => ({ ...trial, attrs: { test: trial.values[0] + trial.params.y } })),
  };
  const comparison = compare([study, cloud].map((each) => summarise(each)));
  return {
    agreementFigure: agreementFigure(allOf(pruned), palette),
    bandsFigure: bandsFigure(raced, palette),
    closeUpFigure: closeUpFigure(
      cloud,
      sceneAt(cloud),
      names.map((each) => axisOf(cloud, each)),
      palette,
    ),
    contourFigure: contourFigure(set, names, palette),
    curvesFigure: curvesFigure(set, palette),
    densitiesFigure: densitiesFigure(study, sceneAt(study), palette),
    edfFigure: edfFigure(set, palette),
    evidenceFigure: evidenceFigure(study, findingsOf(study)[0], palette),
    expectedFigure: expectedFigure(study, sceneAt(study), improvement, palette),
    finalsFigure: finalsFigure(raced, palette),
    frontFigure: frontFigure(allOf(pair), [0], [0, 1], palette),
    gpFigure: gpFigure(
      study,
      decisionScene(study, { cursor: 40, sampler: SAMPLER_DEFAULTS.gp, curveKind: 'slice' }),
      palette,
    ),
    guessFigure: guessFigure(study, sceneAt(study), false, palette),
    heldOutFigure: heldOutFigure(heldOut, palette),
    historyFigure: historyFigure(set, palette),
    holdoutFigure: holdoutFigure(scored, holdoutCheck(scored), palette),
    huntFigure: huntFigure({ experiment: climb }, { yours: climb.trials }, 4, palette),
    importanceFigure: importanceFigure([{ parameter: name, share: 1 }], palette),
    improvementFigure: improvementFigure(study, sceneAt(study), improvement, palette),
    kernelsFigure: kernelsFigure(study, sceneAt(study), palette),
    mapFigure: mapFigure(study, mapScene(study, { cursor: 40 }, {}), palette),
    neighboursFigure: neighboursFigure(climb, sceneAt(climb), palette),
    parallelFigure: parallelFigure(set, names, palette),
    parameterFigure: parameterFigure(comparison, comparison.parameters[0], palette),
    paretoFigure: paretoFigure(allOf(pair), [0, 1], palette),
    pathFigure: pathFigure(climb, sceneAt(climb), palette),
    pictureFigure: pictureFigure({ kind: 'tree', tree }, undefined, { experiment: study, view: {} }, palette),
    pruningFigure: pruningFigure(pruned, pruningScene(pruned, { cursor: 39 }), palette),
    rerunsFigure: rerunsFigure(study, reruns, palette),
    rowsFigure: rowsFigure(heldOut.rows, palette),
    scatterFigure: scatterFigure(
      set,
      names.map((each) => byParameter(set, each)),
      palette,
    ),
    sceneFigure: sceneFigure(climb, sceneAt(climb), palette),
    sliceFigure: sliceFigure(set, name, palette),
    timelineFigure: timelineFigure(allOf({ ...study, trials: timed }), palette),
    treeFigure: treeFigure(tree, name, palette),
    trialsFigure: trialsFigure(climb, sceneAt(climb), palette),
  };
}
