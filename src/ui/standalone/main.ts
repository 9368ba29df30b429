// The page inside the single file. It has no storage and no address bar, and leaves both of the browser's alone.

import { messageOf } from '../../core/errors.ts';
import { blankExperiment } from '../../experiment/readiness.ts';
import { FIRST_VIEW_STATE, FRESH_VIEW_STATE, LESSON_PREFIX } from '../../experiment/view-state.ts';
import { isLink, LOCAL_PAGE } from '../../formats/link/in-messages.ts';
import { type Contents, unpackContents } from '../../formats/standalone.ts';
import { showCompared } from '../../workspace/comparing.ts';
import { newDoc } from '../../workspace/doc.ts';
import { allDocs, firstExample, open } from '../../workspace/documents.ts';
import { notify } from '../../workspace/notices.ts';
import { openLinkText, reportBadLink } from '../../workspace/open-link.ts';
import { download } from '../../workspace/persist/download.ts';
import { openAndRun } from '../../workspace/run.ts';
import { createWorkspace, type Workspace } from '../../workspace/workspace.ts';
import { mount } from '../mount.tsx';
import type { Unpacked } from './boot.ts';
import { openInNotebook } from './notebook.ts';

declare const standalone: Unpacked;

const RELOAD_MS = 2000;

async function openFragment(workspace: Workspace, fragment: string): Promise<void> {
  if (fragment.startsWith(LESSON_PREFIX))
    (await import('../views/lessons/navigation.ts')).openLessonAddress(workspace, fragment);
  else if (isLink(fragment))
    await openLinkText(workspace, fragment).catch((error: unknown) => reportBadLink(workspace, error));
}

/** The site's relative links have nowhere to lead here, and in a notebook they would lead to its server. */
function followLink(workspace: Workspace, event: MouseEvent): void {
  const link =
    event.target instanceof Element ? event.target.closest('a:not([download], [href*=":"])') : null;
  if (!link || event.defaultPrevented) return;
  event.preventDefault();
  const target = link.getAttribute('href') ?? '';
  if (target === 'licences.txt') download({ title: 'licences' }, 'txt', standalone.licences);
  else if (target === './') location.reload();
  else void openFragment(workspace, target);
}

function openContents(workspace: Workspace, { experiment, viewState, page, compared }: Contents): void {
  if (page) document.documentElement.dataset.page = page;
  if (compared) {
    open(workspace, newDoc(experiment ?? blankExperiment(), viewState));
    showCompared(workspace, compared);
  } else if (experiment) {
    document.title = [experiment.title, 'Parzen Playground'].filter(Boolean).join(' · ');
    open(workspace, newDoc(experiment, viewState));
  } else {
    // `show` writes the file again once there is a trial.
    document.body.textContent = 'The study has no trials yet. This page will show them when the first is in.';
    setTimeout(() => location.reload(), RELOAD_MS);
  }
}

async function openFirst(workspace: Workspace): Promise<void> {
  if (window.name === 'parzen-notebook') return openInNotebook(workspace);
  addEventListener('beforeunload', (event) => {
    if (allDocs(workspace).some(({ keeping }) => keeping === 'own')) event.preventDefault();
  });
  addEventListener('hashchange', () => openFragment(workspace, location.hash));
  const packed = document.getElementById('parzen-study')?.textContent;
  if (packed) openContents(workspace, unpackContents(packed));
  else void openAndRun(workspace, firstExample(), FIRST_VIEW_STATE);
  await openFragment(workspace, location.hash);
}

const workspace: Workspace = Object.assign(createWorkspace(), { blankFile: standalone.blank });
document.documentElement.dataset.page = LOCAL_PAGE;
const container = document.getElementById('root');
if (container) mount(container, workspace);
addEventListener('click', (event) => followLink(workspace, event));
openFirst(workspace).catch((error: unknown) => {
  open(workspace, newDoc(blankExperiment(), FRESH_VIEW_STATE));
  notify(workspace, `The study could not be opened: ${messageOf(error)}.`, {
    tone: 'error',
    until: 'opening',
  });
});
