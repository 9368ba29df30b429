import type { ReactNode } from 'react';
import { COPY } from '../../../experiment/carried-over.ts';
import { Button } from '../../controls/buttons.tsx';
import { useDoc, useWorkspace } from '../../state/hooks.ts';

const comparing = () => import('../../../workspace/comparing.ts');

export function CompareButtons(): ReactNode {
  const workspace = useWorkspace();
  const isCopy = useDoc(({ experiment }) => COPY.test(experiment.title ?? ''));
  return (
    <>
      {isCopy && (
        <Button onClick={async () => (await comparing()).compareWithParent(workspace)}>
          Compare with its parent
        </Button>
      )}
      <Button onClick={async () => (await comparing()).compareOpen(workspace)}>Compare…</Button>
    </>
  );
}
