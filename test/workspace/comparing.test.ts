import { expect, test, vi } from 'vitest';
import { summarise } from '../../src/analysis/compare/summary.ts';
import { sendable } from '../../src/formats/link/private-text.ts';
import { compareOpen, comparingOf, includeDoc, refreshOpen } from '../../src/workspace/comparing.ts';
import { newDoc } from '../../src/workspace/doc.ts';
import { createWorkspace } from '../../src/workspace/workspace.ts';
import { completeTrials, experiment, float } from '../support/studies.ts';

const ran = (...values) =>
  experiment([{ space: { x: float(0, 1) }, trials: 9 }], {
    trials: completeTrials(values.map((value) => [{ x: 0.5 }, value])),
  });

function workspaceWith(first) {
  const workspace = createWorkspace(first);
  workspace.workers.report.about = async (study, ask) =>
    ask({ summary: (source) => summarise(study, source) });
  return workspace;
}

const bestsIn = (workspace) =>
  comparingOf(workspace)
    .getState()
    .included.map(({ study }) => study.results[0].best.value);

test('the open study grows in its place, and a new run of it stands beside the last', async () => {
  const workspace = workspaceWith(ran(5, 4));
  const become = (next) => {
    workspace.doc.setState({ experiment: next });
    return refreshOpen(workspace, next);
  };
  await compareOpen(workspace);
  await become(ran(5, 4, 3));
  expect(bestsIn(workspace)).toEqual([3]);
  await become(ran(7, 8, 2));
  expect(bestsIn(workspace)).toEqual([3]);
  await compareOpen(workspace);
  await compareOpen(workspace);
  expect(bestsIn(workspace)).toEqual([3, 2]);
  const { experiment: shown, viewState } = workspace.doc.getState();
  expect([viewState.view, sendable(shown, viewState, []).viewState.view]).toEqual(['compare', 'study']);
});

test('a study is not added twice, and a seventh is refused', async () => {
  const workspace = workspaceWith();
  for (const value of [1, 1, 2, 3, 4, 5, 6, 7])
    await includeDoc(workspace, newDoc(ran(value), { view: 'study' }));
  expect(bestsIn(workspace)).toEqual([1, 2, 3, 4, 5, 6]);
  expect(workspace.notices.getState().notices.map(({ text }) => text)).toEqual([
    expect.stringContaining('in the comparison already'),
    expect.stringContaining('up to six studies'),
  ]);
});

test('with storage full, the comparison goes on and knows that it is not kept', async () => {
  const full = () => {
    throw new Error('full');
  };
  vi.stubGlobal('sessionStorage', { getItem: () => null, removeItem() {}, setItem: full });
  const workspace = Object.assign(workspaceWith(ran(1)), { saving: {} });
  expect(comparingOf(workspace).getState().isKept).toBe(true);
  await compareOpen(workspace);
  expect([bestsIn(workspace), comparingOf(workspace).getState().isKept]).toEqual([[1], false]);
});
