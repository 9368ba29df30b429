import { notify } from '../../workspace/notices.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { firstPlotDrawn } from '../plot/draw.ts';

function watchForNewerThan(workspace: Workspace, release: string): void {
  const { serviceWorker } = navigator;
  const compare = (): void => serviceWorker.controller?.postMessage(release);
  serviceWorker.onmessage = ({ data: newest }) => {
    if (newest === release) return;
    const action = { label: 'Reload', run: () => location.reload() };
    const text = 'A new version of the playground is ready. This tab keeps working until you reload it.';
    notify(workspace, text, { tone: 'warning', until: 'dismissed', action });
  };
  serviceWorker.oncontrollerchange = compare;
  compare();
}

/** Stores the site, or its newer release. Failing is ordinary: no network, or a browser set to store nothing. */
function fetchRelease(): void {
  if (document.hidden) return;
  navigator.serviceWorker
    .register('sw.js')
    .then((registration) => registration.update())
    .catch(() => undefined);
}

/** Makes the site work offline (see worker/service-worker.ts), once the first plot has had the network to itself. */
export async function keepOffline(workspace: Workspace): Promise<void> {
  // The dev server has no release, and plain http has no service workers.
  const { release } = document.documentElement.dataset;
  if (!release || !('serviceWorker' in navigator)) return;
  await firstPlotDrawn;
  // An embed stores nothing in its reader's browser.
  if (window.top !== window || workspace.doc.getState().viewState.embed) return;
  watchForNewerThan(workspace, release);
  fetchRelease();
  document.addEventListener('visibilitychange', fetchRelease);
  window.addEventListener('online', fetchRelease);
}
