import { ChevronLeft, Download, Link, Presentation, Printer, RotateCcw } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { lessonFragment } from '../../../../experiment/view-state.ts';
import { lengthAdvice } from '../../../../formats/link/in-messages.ts';
import { COURSE } from '../../../../lessons/course/course.ts';
import { setViewState } from '../../../../workspace/documents.ts';
import { pageAddress } from '../../../../workspace/persist/address.ts';
import { Button, IconButton } from '../../../controls/buttons.tsx';
import { CopyField } from '../../../controls/CopyField.tsx';
import { Dialog } from '../../../controls/Dialog.tsx';
import { useWorkspace } from '../../../state/hooks.ts';
import { backToOwnWork, downloadLesson, openStage, startAgain } from '../navigation.ts';
import { clearNotes, notesIn, useNotebook } from '../notes.ts';
import type { LessonProps } from '../use-progress.ts';

function LinkDialog({ id, onClose }: { id: string; onClose(): void }): ReactNode {
  const address = pageAddress() + lessonFragment({ id, stage: 0 });
  const advice = lengthAdvice(address.length, 0);
  return (
    <Dialog title="Link to this lesson" onClose={onClose}>
      <p>It opens the lesson at its start, and holds none of your answers.</p>
      <CopyField label="Link" text={address} atOnce />
      {advice && <p className="callout">{advice}</p>}
      <Button onClick={() => downloadLesson(id)}>
        <Download size={16} /> Download the lesson as a file
      </Button>
    </Dialog>
  );
}

export function AllLessons(): ReactNode {
  const workspace = useWorkspace();
  return (
    <Button className="small quiet" onClick={() => backToOwnWork(workspace, 'lessons')}>
      <ChevronLeft size={14} /> All lessons
    </Button>
  );
}

export function Heading({ lesson, position }: LessonProps): ReactNode {
  const workspace = useWorkspace();
  const notebook = useNotebook((all) => all);
  const [linking, setLinking] = useState(false);
  const title = useRef<HTMLHeadingElement>(null);
  const { id, mode } = position;
  const presenting = mode === 'present';
  const parts = lesson.stages.map((_, stage) => ({ id, stage, mode }));
  const startLessonAgain = (): void => {
    for (const part of parts) clearNotes(workspace, part);
    openStage(workspace, parts[0]);
  };
  const number = [...COURSE.keys()].indexOf(id) + 1;
  // The button that led here is gone, so keyboards and screen readers start again from the title.
  useEffect(() => {
    title.current?.focus({ preventScroll: true });
  }, []);
  return (
    <header className="lesson-heading">
      <div className="row">
        <AllLessons />
        <Button
          className="small quiet"
          title={presenting ? 'Keys: → or Page Down goes on, ← or Page Up goes back, Esc stops' : undefined}
          onClick={() =>
            setViewState(workspace, { lesson: { ...position, mode: presenting ? undefined : 'present' } })
          }
        >
          <Presentation size={14} /> {presenting ? 'Stop presenting' : 'Present'}
        </Button>
        {presenting ? (
          <IconButton icon={RotateCcw} label="Start this lesson again" onClick={startLessonAgain} />
        ) : (
          <>
            <Button
              className="small quiet"
              onClick={() => openStage(workspace, { ...position, mode: 'notes' })}
            >
              <Printer size={14} /> Notes
            </Button>
            <IconButton
              icon={RotateCcw}
              label="Start this part again"
              onClick={() => startAgain(workspace, position)}
            />
            <IconButton icon={Link} label="Link to this lesson" onClick={() => setLinking(true)} />
          </>
        )}
      </div>
      <h2 ref={title} className="headline" tabIndex={-1}>
        {number > 0 && `${number}. `}
        {lesson.title}
      </h2>
      {lesson.stages.length > 1 && (
        <nav className="lesson-parts" aria-label="Parts of this lesson">
          {[...lesson.stages.entries()].map(([stage, { title: name }]) => (
            <Button
              key={stage}
              className="small quiet"
              aria-current={stage === position.stage ? 'step' : undefined}
              data-finished={notesIn(notebook, parts[stage]).finished}
              onClick={() => stage === position.stage || openStage(workspace, parts[stage])}
            >
              {name ?? `Part ${stage + 1}`}
            </Button>
          ))}
        </nav>
      )}
      {linking && <LinkDialog id={id} onClose={() => setLinking(false)} />}
    </header>
  );
}
