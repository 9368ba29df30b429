import { expose } from 'comlink';
import { expect, onTestFinished, test } from 'vitest';
import { deltasTo } from '../../src/experiment/delta.ts';
import { current, sync } from '../../src/worker/mirror.ts';
import { ExperimentWorker } from '../../src/workspace/workers.ts';
import { completeTrials, experiment, float } from '../support/studies.ts';

const trials = completeTrials([0.1, 0.2, 0.3].map((x) => [{ x }, x]));
const study = {
  ...experiment([{ trials: 3, space: { x: float(0, 1) } }]),
  trials: trials.map((trial) => ({ ...trial, attrs: { log: 'x'.repeat(1e6) } })),
};

/** A worker that hears nothing until it is started, and a count of the messages sent to it. */
function slowToStart() {
  const { port1, port2 } = new MessageChannel();
  const sent = { count: 0 };
  const post = port2.postMessage.bind(port2);
  const postMessage = (message) => {
    sent.count++;
    post(message);
  };
  const worker = new ExperimentWorker(() =>
    Object.assign(port2, { postMessage, terminate: () => port2.close() }),
  );
  onTestFinished(() => worker.kill());
  const start = () => expose({ sync, values: () => current().trials.map(({ values }) => values[0]) }, port1);
  return { worker, sent, start };
}

test('all the batches of a large study are on their way before the worker has taken one', async () => {
  const { worker, sent, start } = slowToStart();
  expect(deltasTo(study)).toHaveLength(3);
  const answer = worker.about(study, (api) => api.values());
  await expect.poll(() => sent.count).toBe(4);
  start();
  expect(await answer).toEqual([0.1, 0.2, 0.3]);
});

test('a worker that fails while the batches wait fails the question, with its reason', async () => {
  const { worker, sent } = slowToStart();
  const answer = worker.about(study, (api) => api.values());
  await expect.poll(() => sent.count).toBe(4);
  worker.kill(new Error('out of memory'));
  await expect(answer).rejects.toThrow('out of memory');
});
