import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { awaitStudy } from '../../../workspace/follow.ts';
import { askForStudies } from '../../../workspace/following.ts';
import { Dialog } from '../../controls/Dialog.tsx';
import { ProblemText } from '../../controls/Field.tsx';
import { useWorkspace } from '../../state/hooks.ts';
import { useLatest } from '../../state/use-latest.ts';
import { StudyList } from '../open/StudyList.tsx';

export function StudyChooser({ onClose }: { onClose(): void }): ReactNode {
  const workspace = useWorkspace();
  const { source = 'the storage', study } = useStore(workspace.following);
  const { data: studies, error, stale } = useLatest(askForStudies);
  const choose = (name: string): void => {
    onClose();
    if (name !== study) awaitStudy(workspace, name);
  };
  return (
    <Dialog title={`Follow a study in ${source}`} onClose={onClose}>
      <ProblemText problem={error} />
      {stale && <progress aria-label="Reading the list of studies" aria-busy="true" />}
      {studies?.length === 0 && <p>It has no study yet.</p>}
      {studies && <StudyList studies={studies} mayGrow onChoose={(index) => choose(studies[index].name)} />}
    </Dialog>
  );
}
