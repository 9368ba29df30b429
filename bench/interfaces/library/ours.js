// Runs one task on the built library, and prints its losses. A TypeScript loader would add its own time.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createStudy, resumeStudy } from '../../../dist/library/index.js';

const task = JSON.parse(readFileSync(0, 'utf8'));
const { space, trials, objectives = 1, epochs, shift = 0, loop, every, file, explain, ...options } = task;

function placeOf({ choices, low, high, log }, value) {
  if (choices) return choices.indexOf(value) / choices.length;
  return log ? Math.log(value / low) / Math.log(high / low) : (value - low) / (high - low);
}

/** A rippled valley with noise, which peer.py has too. Each objective has its floor elsewhere, and `shift` moves it out of range. */
function lossOf(params, number, objective) {
  let [loss, before] = [0.02 * Math.sin(number * number), 0];
  for (const [index, [name, range]] of ranges.entries()) {
    if (params[name] === undefined) continue;
    const offset = placeOf(range, params[name]) - shift - ((0.37 * index + 0.3 * objective + 0.2) % 1);
    loss += (offset + before / 2) ** 2 / (1 + (index % 3)) + 0.05 * Math.sin(9 * offset) ** 2;
    before = offset;
  }
  return loss;
}

function evaluate(params, { number, report }) {
  if (number % 50 === 49) return Number.NaN;
  const losses = Array.from({ length: objectives }, (_, objective) => lossOf(params, number, objective));
  for (let epoch = 1; epoch <= epochs; epoch++) if (report(epoch, losses[0] + 1 / epoch)) return 'pruned';
  return losses;
}

const ranges = Object.entries(space);
const study =
  file && existsSync(file)
    ? resumeStudy(JSON.parse(readFileSync(file, 'utf8')))
    : createStudy({ directions: Array(objectives).fill('minimize') });
if (loop) {
  for (let round = 0; round < trials; round++) {
    const trial = study.ask(space, options);
    study.tell(trial, evaluate(trial.params, trial));
  }
} else if (every) {
  for (let step = 0; step < trials / every; step++) {
    const lr = { ...space.lr, high: space.lr.high + step };
    await study.optimize({ ...space, lr }, evaluate, { trials: every });
  }
} else await study.optimize(space, evaluate, { trials, ...options });
if (file) writeFileSync(file, JSON.stringify(study));
if (explain && study.explain().models[0].winner === null) throw new Error('no decision was explained');
if (options.widen && study.toJSON().steps.length === 1) throw new Error('no bound moved');
console.log(JSON.stringify(study.trials.map(({ values }) => values?.[0] ?? null)));
