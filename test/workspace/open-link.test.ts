import { expose } from 'comlink';
import { expect, onTestFinished, test } from 'vitest';
import { deltaTo } from '../../src/experiment/delta.ts';
import { adopt, current, sync } from '../../src/worker/mirror.ts';
import { abandonReplay, openLinkText } from '../../src/workspace/open-link.ts';
import { ExperimentWorker } from '../../src/workspace/workers.ts';
import { createWorkspace } from '../../src/workspace/workspace.ts';
import { completeTrials, experiment, float } from '../support/studies.ts';

const study = (title) =>
  experiment([{ trials: 5, space: { x: float(0, 1) } }], {
    title,
    trials: completeTrials([[{ x: 0.5 }, 1]]),
  });

/** A workspace whose link worker opens the study named by the link, and calls `beforeAnswering` last. */
function opening(beforeAnswering = () => {}) {
  const workspace = createWorkspace(study('mine'));
  async function open(title, listener) {
    const linked = study(title);
    await listener({ delta: deltaTo(linked, []), done: 1, total: 1 });
    adopt(linked);
    beforeAnswering();
    return { experiment: { ...linked, trials: [] }, viewState: { view: 'explore' } };
  }
  workspace.workers.link = new ExperimentWorker(() => {
    const { port1, port2 } = new MessageChannel();
    expose({ sync, open, title: () => current().title }, port1);
    return Object.assign(port2, { terminate: () => port2.close() });
  });
  onTestFinished(() => workspace.workers.link.kill());
  const titleInWorker = () =>
    workspace.workers.link.about(workspace.doc.getState().experiment, (api) => api.title());
  return { workspace, titleInWorker };
}

test('a question about the study being left does not end up in the link of the one being opened', async () => {
  let aboutTheOld: Promise<string>;
  const { workspace, titleInWorker } = opening(() => {
    aboutTheOld = titleInWorker();
  });
  await openLinkText(workspace, 'linked');
  expect([await aboutTheOld, await titleInWorker()]).toEqual(['mine', 'linked']);
});

test('a link that is given up at once does not open', async () => {
  const { workspace } = opening();
  const opened = openLinkText(workspace, 'linked');
  abandonReplay(workspace);
  await opened;
  expect(workspace.doc.getState().experiment.title).toBe('mine');
});
