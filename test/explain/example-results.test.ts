import { expect, test } from 'vitest';
import { runStudy } from '../../src/core/steps/run.ts';
import { MODEL_EXAMPLES } from '../../src/experiment/model-examples.ts';
import { loadObjective } from '../../src/objectives/registry.ts';

// After a change to an example, `vitest -u` records its results again.
test('the results behind the pictures of the XGBoost examples are those of real training', async () => {
  const lines: string[] = [];
  for (const { id, experiment } of MODEL_EXAMPLES) {
    const { trials } = await runStudy(experiment, await loadObjective(experiment));
    const results = trials.map(({ values = [] }) => Number(values[0].toPrecision(7)));
    lines.push(`  "${id}": ${JSON.stringify(results)}`);
  }
  await expect(`{\n${lines.join(',\n')}\n}\n`).toMatchFileSnapshot(
    '../../src/explain/data/example-results.json',
  );
}, 600_000);
