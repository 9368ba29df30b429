import { type ReactNode, useMemo } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import { pageAddress } from '../../../workspace/persist/address.ts';
import { useDoc, useRun } from '../../state/hooks.ts';
import { ReplayProgress } from '../address/ReplayProgress.tsx';
import { useLink } from '../share/use-link.ts';
import { App } from './App.tsx';
import { CrashPage } from './CrashPage.tsx';
import '../share/share.css';

function WayOutOfEmbed(): ReactNode {
  const isRunning = useRun(({ run }) => run !== undefined);
  const experiment = useDoc((doc) => (isRunning ? undefined : doc.experiment));
  const viewState = useDoc((doc) => doc.viewState);
  const { link } = useLink(
    experiment,
    useMemo(() => ({ ...viewState, embed: undefined }), [viewState]),
    // Whatever text an embed has came in its link.
    'all',
  );
  const fragment = link?.fragment ?? location.hash;
  return (
    <footer className="embed-footer note">
      <a href={pageAddress() + fragment} target="_blank" rel="noopener">
        Open in Parzen Playground
      </a>
    </footer>
  );
}

export function Root(): ReactNode {
  const opening = useDoc((state) => state.opening);
  const embed = useDoc(({ viewState }) => viewState.embed);
  return (
    <>
      <ErrorBoundary FallbackComponent={CrashPage} resetKeys={[opening]}>
        {opening > 0 && <App />}
        {embed && <WayOutOfEmbed />}
      </ErrorBoundary>
      <ReplayProgress />
    </>
  );
}
