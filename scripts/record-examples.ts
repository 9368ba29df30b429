// Trains the XGBoost examples, and records the results that their pictures are drawn from. Build the command first.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { experimentFromJson, experimentToJson } from '../src/experiment/file.ts';
import { MODEL_EXAMPLES } from '../src/experiment/model-examples.ts';

const folder = mkdtempSync(join(tmpdir(), 'parzen-examples-'));
const lines = MODEL_EXAMPLES.map(({ id, experiment }) => {
  const plan = join(folder, `${id}.json`);
  writeFileSync(plan, experimentToJson(experiment));
  const output = execFileSync(process.execPath, ['dist/cli/parzen.js', 'run', plan, '--json'], {
    maxBuffer: 1e9,
  });
  const { trials } = experimentFromJson(String(output));
  return `  "${id}": ${JSON.stringify(trials.map(({ values = [] }) => Number(values[0].toPrecision(7))))}`;
});
writeFileSync('src/explain/data/example-results.json', `{\n${lines.join(',\n')}\n}\n`);
rmSync(folder, { recursive: true });
