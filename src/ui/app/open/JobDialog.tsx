import type { ReactNode } from 'react';
import { counted } from '../../../core/format.ts';
import { askForData } from '../../../workspace/training-data.ts';
import { Button } from '../../controls/buttons.tsx';
import { Dialog } from '../../controls/Dialog.tsx';
import { ProblemText } from '../../controls/Field.tsx';
import { useWorkspace } from '../../state/hooks.ts';
import { answerQuestion, type Job, stopOpening } from './opening.ts';
import { StudyList } from './StudyList.tsx';
import { TableForm } from './TableForm.tsx';

export default function JobDialog({ job: { file, work, question, problem } }: { job: Job }): ReactNode {
  const workspace = useWorkspace();
  const stop = (): void => stopOpening(workspace);
  const trainOnIt = (): void => {
    stop();
    askForData(workspace, { purpose: 'new experiment', file });
  };
  return (
    <Dialog title={`Open ${file.name}`} wide={question?.kind === 'table'} onClose={stop}>
      {/* Hidden, not removed, so that what was typed is still there if it is refused. */}
      <div hidden={work !== undefined}>
        {question?.kind === 'storage' && (
          <div className="stack">
            <p>It has {counted(question.studies.length, 'study', 'studies')}. Which one?</p>
            <StudyList
              studies={question.studies}
              onChoose={(study) => void answerQuestion(workspace, { study })}
              onCompare={(indices) => void answerQuestion(workspace, ...indices.map((study) => ({ study })))}
            />
          </div>
        )}
        {question?.kind === 'table' && (
          <p className="note">
            Is it data to learn from, and not a table of trials?{' '}
            <Button className="link" onClick={trainOnIt}>
              Tune XGBoost on it
            </Button>
          </p>
        )}
        {question?.kind === 'table' && <TableForm first={question.preview} />}
      </div>
      <ProblemText problem={problem} />
      {work && (
        <>
          <progress aria-label="Progress of the reading" value={work.share} />
          <div className="row">
            <Button onClick={stop}>Cancel</Button>
            <p className="note">The file is read on this machine; nothing is uploaded.</p>
          </div>
        </>
      )}
    </Dialog>
  );
}
