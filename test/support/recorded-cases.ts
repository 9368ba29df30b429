import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';

/** A study that Optuna ran, as the experiment that it imports to. */
export const recordedCase = (name) =>
  JSON.parse(
    gunzipSync(readFileSync(new URL(`../fixtures/verdicts/${name}.json.gz`, import.meta.url))).toString(),
  );
