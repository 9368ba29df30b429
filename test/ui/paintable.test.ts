import { expect, test } from 'vitest';
import { runStudy } from '../../src/core/steps/run.ts';
import { PALETTES } from '../../src/drawing/plot/palette.ts';
import { withRanges } from '../../src/drawing/plot/ranges.ts';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { decisionScene } from '../../src/explain/decision-scene.ts';
import { mapFigure, sceneFigure } from '../../src/explain/figures.ts';
import { mapScene } from '../../src/explain/map-scene.ts';
import { PHASES } from '../../src/explain/scene.ts';
import { GALLERY } from '../../src/objectives/gallery/gallery.ts';
import { loadObjective } from '../../src/objectives/registry.ts';
import { isPaintable, isSameFrame } from '../../src/ui/plot/motion/paintable.ts';

// A figure that cannot be painted still shows, so only this would notice that drags had become slow.
test.each(GALLERY)('the figures of $id can be painted in a gesture', async ({ plan }) => {
  const parsed = parseExperiment(plan);
  const study = await runStudy(parsed, await loadObjective(parsed));
  const cursor = study.trials.length - 1;
  const scenes = [undefined, ...PHASES].map((upTo) =>
    decisionScene(study, { cursor, curveKind: 'marginal', kernels: 'all', upTo }),
  );
  const map = mapScene(study, { cursor }, {});
  const figures = [
    ...scenes.map((scene) => withRanges(sceneFigure(study, scene, PALETTES.light))),
    ...(map ? [mapFigure(study, map, PALETTES.light)] : []),
  ];
  expect(figures.filter((figure) => !isPaintable(figure))).toEqual([]);
});

test('what the painter does not know is left to Plotly', () => {
  const axis = { range: [0, 1] };
  const figure = (trace, yaxis = axis) => ({ data: [trace], layout: { xaxis: axis, yaxis }, summary: '' });
  expect(isPaintable(figure({ line: { shape: 'hv' } }))).toBe(true);
  expect(isPaintable(figure({ line: { shape: 'spline' } }))).toBe(false);
  expect(isPaintable(figure({ marker: { size: [1, 2] } }))).toBe(false);
  expect(isPaintable(figure({ error_y: { value: 1 } }))).toBe(false);
  expect(isPaintable(figure({}, {}))).toBe(false);
  expect(isSameFrame(figure({}), figure({}, { range: [0, 2] }))).toBe(true);
  expect(isSameFrame(figure({}), figure({}, { ...axis, type: 'log' }))).toBe(false);
});

test('a range has room for all that can be drawn, and starts at zero if asked to', () => {
  const { layout } = withRanges({
    data: [{ y: [2, null, 4] }, { y: [0, 0.1, 1000, Infinity], yaxis: 'y2' }],
    layout: { yaxis: { rangemode: 'tozero' }, yaxis2: { type: 'log' } },
    summary: '',
  });
  expect(layout.yaxis.range).toEqual([0, expect.closeTo(4.24)]);
  expect(layout.yaxis2.range).toEqual([expect.closeTo(-1.24), expect.closeTo(3.24)]);
});
