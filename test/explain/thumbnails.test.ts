import { expect, test } from 'vitest';
import { BY_HAND_EXAMPLE, MODEL_EXAMPLES, TABLE_EXAMPLE } from '../../src/experiment/model-examples.ts';
import { exampleThumbnail } from '../../src/explain/example-thumbnails.ts';
import { thumbnailOf } from '../../src/explain/thumbnail.ts';
import { GALLERY } from '../../src/objectives/gallery/gallery.ts';
import { experiment, float, run } from '../support/studies.ts';

const isInside = ({ at }) => at.every((share) => share >= 0 && share <= 1);

test('every example has a picture of its own, with trials in it', async () => {
  const examples = [...GALLERY, ...MODEL_EXAMPLES, TABLE_EXAMPLE, BY_HAND_EXAMPLE];
  const pictures = await Promise.all(examples.map(({ id }) => exampleThumbnail(id)));
  for (const [index, { dots }] of pictures.entries())
    expect(dots.filter(isInside).length, examples[index].id).toBeGreaterThan(3);
  expect(new Set(pictures.map(({ dots }) => JSON.stringify(dots))).size).toBe(examples.length);
});

test('the best trial of a bowl is drawn where its landscape is greenest', async () => {
  const { landscape, dots } = await exampleThumbnail('ridge');
  const [x, y] = dots.at(-1).at.map((share) => Math.round(share * (landscape.length - 1)));
  expect(landscape[y][x]).toBeGreaterThan(0.9);
  expect(landscape[0].at(-1)).toBeLessThan(0.01);
});

test.each(['map', 'densities', 'progress', 'curves'])(
  'a failed study of one parameter has a %s picture',
  async (kind) => {
    const study = await run(experiment([{ space: { x: float(0, 1) }, trials: 3 }]), () => Number.NaN);
    expect(thumbnailOf(study, kind).dots).toEqual([]);
  },
);
